//! Recognises the names in a download that are those of problems and programs, and not of people.
//! A problem is always returned as its index in `problems`.

use crate::submission::names::{
    NameMatch, ProblemNames, is_usual_main_name, match_problem, stem, words,
};

/// Words for the parts and the versions of one person's work. They never choose a program. They
/// only keep a student with several programs from being taken for a group of people.
const WORK_WORDS: &str = "attempt backup copy draft ex exercise final helper helpers lab new old p \
    part problem q question task test try util utils v version";

/// Returns the problem that has exactly this name, apart from letter case and punctuation.
pub fn exact_problem(name: &str, problems: &[ProblemNames]) -> Option<usize> {
    let (problem, quality) = match_problem(name, problems)?;
    (quality == NameMatch::Exact).then_some(problem)
}

/// Like `exact_problem`, but also accepts a name with a copy number, such as `sum (2)`.
pub fn exact_or_copied_problem(name: &str, problems: &[ProblemNames]) -> Option<usize> {
    let (problem, quality) = match_problem(name, problems)?;
    (quality >= NameMatch::Copy).then_some(problem)
}

/// Returns whether a file is named as a program is, like `sum.c` or `main.c`, and not as a person.
pub fn is_program_name(name: &str, problems: &[ProblemNames]) -> bool {
    exact_or_copied_problem(stem(name), problems).is_some() || is_usual_main_name(stem(name))
}

/// Returns whether a folder is named as those inside a project are.
pub fn is_project_folder_name(name: &str) -> bool {
    let is_version = name.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    name == "src" || is_version || is_support_folder_name(name)
}

/// Returns whether a folder is named as those are that lie beside a project's program.
pub fn is_support_folder_name(name: &str) -> bool {
    ["include", "lib", "test", "tests"].contains(&name)
}

/// Returns whether a name is like `ex1`, `old`, `sum_v2` or `a`, and so is hardly a person's.
pub fn is_usual_work_name(name: &str, problems: &[ProblemNames]) -> bool {
    let mut words = words(name);
    words.retain(|word| word.parse::<u8>().is_err());
    !words.is_empty() && words.iter().all(|word| is_usual_work_word(word, problems))
}

fn is_usual_work_word(word: &str, problems: &[ProblemNames]) -> bool {
    let without_number = word.trim_end_matches(|character: char| character.is_ascii_digit());
    word.len() == 1
        || is_project_folder_name(word)
        || is_program_name(word, problems)
        || is_program_name(without_number, problems)
        || WORK_WORDS.split(' ').any(|known| known == without_number)
}

/// Splits a name such as `alice_sum` or `alice_sum_v2` into the student's name and the problem.
/// Names are only read in this way if several problems are being graded.
pub fn split_student_and_problem<'n>(
    name: &'n str,
    problems: &[ProblemNames],
) -> Option<(&'n str, usize)> {
    if problems.len() <= 1 {
        return None;
    }
    // A separator at the very start would leave the student without a name.
    let separators: Vec<usize> = name
        .match_indices(['_', '-', ' ', '.', '('])
        .map(|(offset, _)| offset)
        .filter(|&offset| offset > 0)
        .collect();
    // Trying every part of a long name would be slow. Punctuation and accents that are written
    // apart can make a problem's name longer, but not by more than this.
    let names = problems.iter().flat_map(|problem| problem.others.iter().chain([&problem.id]));
    let max_length = 3 * names.map(String::len).max().unwrap_or(0) + 8;
    // The problem's name starts at a separator, and ends at a later one or at the end of the name.
    // The match that ends last wins, and among those the longest.
    for end in separators.iter().copied().chain([name.len()]).rev() {
        for &start in separators.iter().take_while(|&&start| start < end) {
            if end - start <= max_length
                && let Some(problem) = exact_problem(&name[start..end], problems)
            {
                return Some((name[..start].trim_end_matches([' ', '-']), problem));
            }
        }
    }
    None
}
