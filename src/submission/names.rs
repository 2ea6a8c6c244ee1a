//! What a file's name says: which problem it is for, and whether it is a copy of another file.

use unicode_normalization::UnicodeNormalization;

/// The names by which contestants know a problem.
#[derive(Clone, Default)]
pub struct ProblemNames {
    pub id: String,
    /// Its title and its aliases.
    pub others: Vec<String>,
}

impl ProblemNames {
    pub fn new(id: &str, title: Option<&str>) -> Self {
        Self { id: id.into(), others: title.into_iter().map(Into::into).collect() }
    }

    pub fn with_aliases(mut self, aliases: &[String]) -> Self {
        self.others.extend_from_slice(aliases);
        self
    }
}

/// How well a name matches a problem's name. Letter case and punctuation never count. A later
/// variant is a better match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    /// The problem's name is among its words, as in `my_sum_v2`.
    Mention,
    /// It is the problem's name with a copy number, as in `sum (2)`.
    Copy,
    Exact,
}

/// Returns the index of the problem that `name` matches best, and how well. It returns `None` if
/// no problem matches, or if two match equally well.
pub fn match_problem(name: &str, problems: &[ProblemNames]) -> Option<(usize, NameMatch)> {
    let mut matches = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        // Of two equal matches, one with an id beats one with a title or an alias.
        let by_id = compare_names(name, &problem.id).map(|found| (found, true));
        let by_other = problem.others.iter().filter_map(|other| compare_names(name, other)).max();
        if let Some(quality) = by_id.max(by_other.map(|found| (found, false))) {
            matches.push((quality, index));
        }
    }
    matches.sort();
    let (best, index) = matches.pop()?;
    let is_ambiguous = matches.last().is_some_and(|(runner_up, _)| *runner_up == best);
    let ((name_match, _), _) = best;
    (!is_ambiguous).then_some((index, name_match))
}

/// Returns how well `name` matches `problem_name`. For a mention, it also returns the number of
/// words, so that `my sum 2` matches the problem `sum-2` better than the problem `sum`.
fn compare_names(name: &str, problem_name: &str) -> Option<(NameMatch, usize)> {
    let wanted = words(problem_name).concat();
    let own_words = words(name);
    if wanted.is_empty() {
        return None;
    }
    if own_words.concat() == wanted {
        return Some((NameMatch::Exact, 0));
    }
    if words(split_copy_number(name).0).concat() == wanted {
        return Some((NameMatch::Copy, 0));
    }
    let is_mentioned_in =
        |count: &usize| own_words.windows(*count).any(|run| run.concat() == wanted);
    // No word is empty, so a mention has no more words than the problem's name has bytes.
    (1..own_words.len())
        .take(wanted.len())
        .find(is_mentioned_in)
        .map(|count| (NameMatch::Mention, count))
}

/// Returns whether main files are commonly given this name.
pub fn is_usual_main_name(stem: &str) -> bool {
    let name = folded(split_copy_number(stem).0);
    ["__main__", "main", "index", "solution", "sol"].contains(&name.as_str())
}

/// Returns a file name without its extension.
pub fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, _)) if !stem.is_empty() => stem,
        _ => name,
    }
}

/// Returns a name in lower case and in Unicode's composed form, for comparing it with others.
pub fn folded(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

/// Splits a name into folded words. A word is a run of letters and digits, and a capital letter
/// starts a new word if it follows a small one, or ends a run of capitals as in `BMICalculator`.
pub fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.nfc().collect();
    let are_in_one_word = |a: &char, b: &char| {
        a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase())
    };
    let mut words = Vec::new();
    for run in characters.chunk_by(are_in_one_word).filter(|run| run[0].is_alphanumeric()) {
        let capitals = run.iter().take_while(|character| character.is_uppercase()).count();
        let has_acronym = capitals > 2 && run.get(capitals).is_some_and(|next| next.is_lowercase());
        let (acronym, rest) = run.split_at(if has_acronym { capitals - 1 } else { 0 });
        let parts = [acronym, rest].into_iter().filter(|part| !part.is_empty());
        words.extend(parts.map(|part| folded(&String::from_iter(part))));
    }
    words
}

/// Splits a name into the original name and the copy number. Browsers call a copy `a (2)`, and
/// Canvas calls it `a-2`. A name that is not a copy has the number 0.
pub fn split_copy_number(stem: &str) -> (&str, u32) {
    /// A number of this size is more likely to be a year or an id.
    const TOO_HIGH: u32 = 100;
    if let Some(name) = without_uuid(stem) {
        return (name, TOO_HIGH);
    }
    let bracketed = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    if let Some((name, number)) = bracketed.or(stem.rsplit_once('-'))
        && let Ok(number @ ..TOO_HIGH) = number.parse()
        && !name.trim_end().is_empty()
    {
        return (name.trim_end(), number);
    }
    (stem, 0)
}

/// After many copies, Canvas appends a UUID in place of a number. This removes it, if there is one.
fn without_uuid(stem: &str) -> Option<&str> {
    let mut name = stem;
    for digits in [12, 4, 4, 4, 8] {
        let (before, group) = name.rsplit_once('-')?;
        if group.len() != digits || !group.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        name = before;
    }
    (!name.is_empty()).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_one_problem_or_none() {
        let problems = [
            ProblemNames::new("sum", None),
            ProblemNames::new("sum-2", None),
            ProblemNames::new("b", Some("Big Maze")),
        ];
        for (name, expected) in [
            ("SUM", Some((0, NameMatch::Exact))),
            ("Sum2", Some((1, NameMatch::Exact))),
            ("sum (1)", Some((0, NameMatch::Copy))),
            ("sum-0f8fad5b-d9cb-469f-a165-708677289501", Some((0, NameMatch::Copy))),
            ("sum-2-1", Some((1, NameMatch::Copy))),
            ("my sum_2 final", Some((1, NameMatch::Mention))),
            ("BigMaze", Some((2, NameMatch::Exact))),
            ("SumSolution", Some((0, NameMatch::Mention))),
            ("SUMCalculator", Some((0, NameMatch::Mention))),
            ("my_bigmaze", Some((2, NameMatch::Mention))),
            ("sum_b", None),
            ("summary", None),
        ] {
            assert_eq!(match_problem(name, &problems), expected, "{name}");
        }
    }
}
