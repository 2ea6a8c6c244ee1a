//! Reads what file names say: of a contestant, of a problem, and of a copy.

use unicode_normalization::UnicodeNormalization;

use crate::program::MAIN_NAMES;

/// What Moodle or Canvas puts in front of a name.
#[derive(Debug, Default, PartialEq)]
pub struct Prefix<'a> {
    pub name: &'a str,
    /// Tells two people of one name apart.
    pub id: &'a str,
    pub is_late: bool,
    /// Higher for a later upload.
    pub upload: u64,
    /// The contestant's own name for the file.
    pub rest: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Full Name_123_assignsubmission_file`, which a `_` and a file's name may follow.
pub fn moodle(text: &str) -> Option<Prefix<'_>> {
    let (owner, after) = text.split_once("_assignsubmission_")?;
    // A team that is the default one has no number.
    let (name, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
    let rest = after.split_once('_').map_or("", |(_plugin, rest)| rest);
    Some(Prefix { name, id, rest, ..Prefix::default() })
}

/// `lastfirst_LATE_123_456_a.cpp`, with the ids of the user and of the file. `LATE` is optional,
/// and an anonymous user is `anon_` and a code.
pub fn canvas(text: &str) -> Option<Prefix<'_>> {
    let (is_late, anonymous) =
        text.strip_prefix("LATE_").map_or((false, text), |rest| (true, rest));
    let (name, id, is_late, after) =
        match anonymous.strip_prefix("anon_").and_then(|rest| rest.split_once('_')) {
            Some((code, after)) => (&anonymous[.."anon_".len() + code.len()], "", is_late, after),
            None => {
                let (owner, id, after) = text.match_indices('_').find_map(|(at, _)| {
                    let (id, after) =
                        text[at + 1..].split_once('_').filter(|(id, _)| is_number(id))?;
                    Some((&text[..at], id, after))
                })?;
                let name = owner.strip_suffix("_LATE").or(owner.strip_suffix("_late"));
                (name.unwrap_or(owner), id, name.is_some(), after)
            }
        };
    let (upload, rest) = match after {
        "text.html" | "link.html" => (0, after),
        _ => after.split_once('_').and_then(|(upload, rest)| {
            Some((upload.parse().ok().filter(|_| is_number(upload))?, rest))
        })?,
    };
    (!name.is_empty() && !rest.is_empty()).then_some(Prefix { name, id, is_late, upload, rest })
}

/// Whether a main file is often called so.
pub fn is_usual(stem: &str) -> bool {
    MAIN_NAMES.contains(&&*folded(copy_number(stem).0))
}

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| if stem.is_empty() { name } else { stem })
}

/// The same for every way of typing a name.
pub fn folded(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

/// Runs of letters and digits, folded. A capital after a small letter starts a new one.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.nfc().collect();
    let goes_on = |a: &char, b: &char| {
        a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase())
    };
    let runs = letters.chunk_by(goes_on).filter(|run| run[0].is_alphanumeric());
    runs.map(|run| folded(&String::from_iter(run))).collect()
}

/// Parts `a (2)` from a browser, or `a-2` from Canvas, into the name and the number of the copy.
pub fn copy_number(stem: &str) -> (&str, u32) {
    const TOO_HIGH: u32 = 100;
    if let Some(name) = without_uuid(stem) {
        return (name, TOO_HIGH);
    }
    let bracketed = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let parts = bracketed
        .or(stem.rsplit_once('-'))
        .and_then(|(name, number)| Some((name.trim_end(), number.parse().ok()?)));
    parts.filter(|(name, number)| !name.is_empty() && *number < TOO_HIGH).unwrap_or((stem, 0))
}

/// Canvas gives up on numbers after many copies.
fn without_uuid(stem: &str) -> Option<&str> {
    let name = [12, 4, 4, 4, 8].into_iter().try_fold(stem, |rest, digits| {
        let (rest, group) = rest.rsplit_once('-')?;
        (group.len() == digits && group.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .then_some(rest)
    });
    name.filter(|name| !name.is_empty())
}

/// How well a name fits a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The problem's name is among its words.
    Mention,
    /// But for the number of a copy.
    Copy,
    Exact,
}

/// The one problem that `name` fits best. `problems` has the names that each goes by.
pub fn problem_named(name: &str, problems: &[Vec<String>]) -> Option<(usize, Fit)> {
    let (own, uncopied) = (words(name), words(copy_number(name).0).concat());
    let fit = |known: &String| match words(known).concat() {
        whole if whole.is_empty() => None,
        whole if whole == own.concat() => Some((Fit::Exact, 0)),
        whole if whole == uncopied => Some((Fit::Copy, 0)),
        whole => (1..own.len())
            .find(|&length| own.windows(length).any(|run| run.concat() == whole))
            .map(|length| (Fit::Mention, length)),
    };
    // An id outranks a title, and `sum-2` outranks `sum` in `my sum 2`.
    let best = |names: &Vec<String>| {
        names.iter().enumerate().filter_map(|(rank, known)| Some((fit(known)?, rank == 0))).max()
    };
    let mut fits: Vec<_> = problems
        .iter()
        .enumerate()
        .filter_map(|(index, names)| Some((best(names)?, index)))
        .collect();
    fits.sort();
    match fits[..] {
        [.., (rival, _), (best, _)] if rival == best => None,
        [.., (((fit, _), _), index)] => Some((index, fit)),
        [] => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_are_read_as_the_platforms_write_them() {
        let read = |text| {
            let prefix = moodle(text).or_else(|| canvas(text))?;
            Some((prefix.name, prefix.id, prefix.is_late, prefix.rest))
        };
        assert_eq!(read("Ann Lee_12_assignsubmission_file"), Some(("Ann Lee", "12", false, "")));
        assert_eq!(read("Ann Lee_12_assignsubmission_file_"), Some(("Ann Lee", "12", false, "")));
        assert_eq!(read("Ann_1_assignsubmission_file_my_a.c"), Some(("Ann", "1", false, "my_a.c")));
        assert_eq!(read("leeann_LATE_12_34_1_2_a.c"), Some(("leeann", "12", true, "1_2_a.c")));
        assert_eq!(read("LATE_anon_x7Yz9_34_a.c"), Some(("anon_x7Yz9", "", true, "a.c")));
        assert_eq!(read("leeann_12_text.html"), Some(("leeann", "12", false, "text.html")));
        assert_eq!([read("team_12_a.c"), read("team_1_2.c"), read("a.c")], [None, None, None]);
    }

    #[test]
    fn a_name_fits_one_problem_or_none() {
        let problems =
            [vec!["sum".into()], vec!["sum-2".into()], vec!["b".into(), "Big Maze".into()]];
        for (name, fit) in [
            ("SUM", Some((0, Fit::Exact))),
            ("Sum2", Some((1, Fit::Exact))),
            ("sum (1)", Some((0, Fit::Copy))),
            ("sum-0f8fad5b-d9cb-469f-a165-708677289501", Some((0, Fit::Copy))),
            ("sum-2-1", Some((1, Fit::Copy))),
            ("my sum_2 final", Some((1, Fit::Mention))),
            ("BigMaze", Some((2, Fit::Exact))),
            ("SumSolution", Some((0, Fit::Mention))),
            ("my_bigmaze", Some((2, Fit::Mention))),
            ("sum_b", None),
            ("summary", None),
        ] {
            assert_eq!(problem_named(name, &problems), fit, "{name}");
        }
    }
}
