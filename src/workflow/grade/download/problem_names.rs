//! Recognises the names of problems in the names of a download's files and folders. A problem is
//! always returned as its index in `problems`.

use crate::submission::names::{NameMatch, ProblemNames, is_usual_main_name, match_problem, stem};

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
    // The problem's name starts at a separator, and ends at a later one or at the end of the name.
    // The match that ends last wins, and among those the longest.
    for end in separators.iter().copied().chain([name.len()]).rev() {
        for &start in separators.iter().take_while(|&&start| start < end) {
            if let Some(problem) = exact_problem(&name[start..end], problems) {
                return Some((name[..start].trim_end_matches([' ', '-']), problem));
            }
        }
    }
    None
}
