//! Which file holds the answer to which input, under the naming habits that people have.

use std::path::{Path, PathBuf};

use crate::model::{Diagnostic, count_of};

/// The likeliest first.
const ANSWER_EXTENSIONS: [&str; 6] = ["ans", "out", "sol", "a", "ok", "ou"];

/// A word in an input's path, and what takes its place in the answer's.
const COUNTERPARTS: [(&str, &[&str]); 4] = [
    ("input", &["answer", "output", "expected"]),
    ("inputs", &["answers", "outputs"]),
    ("in", &["ans", "out", "sol", "ok", "ou"]),
    ("i", &["o"]),
];

/// Runs of letters, and what lies between them.
fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    let pieces =
        name.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    pieces.filter_map(|piece| str::from_utf8(piece).ok())
}

/// `word`, in the letter case of `model`, and then in the others.
fn spellings(word: &str, model: &str) -> [String; 3] {
    let capitalised = word[..1].to_uppercase() + &word[1..];
    match model.chars().filter(char::is_ascii_uppercase).count() {
        0 => [word.into(), word.to_uppercase(), capitalised],
        count if count == model.len() => [word.to_uppercase(), word.into(), capitalised],
        _ => [capitalised, word.into(), word.to_uppercase()],
    }
}

/// The paths at which the answer to `input` may be, the likeliest first.
pub fn answer_paths(input: &Path) -> Vec<PathBuf> {
    let name = input.to_string_lossy();
    let words: Vec<&str> = words(&name).collect();
    let counterparts = |word: &str| {
        COUNTERPARTS.iter().find(|(known, _)| word.eq_ignore_ascii_case(known)).map(|(_, all)| *all)
    };
    let mut paths = Vec::new();
    // `1.in`, `task.in1`, `I.1` and `in/x.txt`; then `input/input00.txt`, where the word comes twice.
    for (position, &word) in words.iter().enumerate().rev() {
        for spelling in
            counterparts(word).unwrap_or_default().iter().flat_map(|other| spellings(other, word))
        {
            let swapped = |every: bool| {
                let swap = |(at, &old): (usize, &&str)| {
                    if at == position || every && old == word {
                        spelling.clone()
                    } else {
                        old.to_owned()
                    }
                };
                PathBuf::from(words.iter().enumerate().map(swap).collect::<String>())
            };
            paths.extend([swapped(false), swapped(true)]);
        }
    }
    // `input/1.in` and `inputs/input1.txt`, which have two such words.
    for kind in ["out", "ans"] {
        let swap = |word: &&str| {
            let other =
                counterparts(word).and_then(|all| all.iter().find(|other| other.starts_with(kind)));
            other.map_or_else(|| (*word).to_owned(), |other| spellings(other, word)[0].clone())
        };
        paths.extend(
            Some(words.iter().map(swap).collect::<String>().into())
                .filter(|path: &PathBuf| path != input),
        );
    }
    for extension in ANSWER_EXTENSIONS.iter().flat_map(|extension| spellings(extension, "")) {
        paths.push(format!("{name}.{extension}").into());
        paths.extend((!has_numeric_extension(input)).then(|| input.with_extension(extension)));
    }
    paths
}

fn has_numeric_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        extension.as_encoded_bytes().last().is_some_and(u8::is_ascii_digit)
    })
}

/// Whether the name alone says that the file is an input.
pub fn is_named_as_input(path: &Path) -> bool {
    let (name, stem) = (path.to_string_lossy(), path.file_stem().unwrap_or_default());
    let is =
        |word: &str, known: &[&str]| known.iter().any(|known| word.eq_ignore_ascii_case(known));
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let is_numbered = |text: &[u8]| text.iter().all(u8::is_ascii_digit);
    match extension.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "" if is(&stem.to_string_lossy(), &["i"]) => !extension.is_empty(),
        "" if extension.is_empty() && is_numbered(stem.as_encoded_bytes()) => true,
        kind if is(kind, &["", "txt", "dat"]) => {
            words(&name).any(|word| is(word, &["in", "input", "inputs"]))
        }
        kind => is(kind, &["in", "inp", "input"]),
    }
}

pub fn has_answer_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ANSWER_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// The warning about answer files that no input has.
pub fn unpaired(answers: &[PathBuf]) -> Option<Diagnostic> {
    let (first, count) = (answers.first()?.display(), count_of(answers.len(), "answer file"));
    Some(Diagnostic::new(format!("found no input for {count}, such as {first}")))
}

/// What a test is called: the path without its extension, unless that is what numbers it.
pub fn test_name(input: &Path) -> String {
    if has_numeric_extension(input) { input.into() } else { input.with_extension("") }
        .to_string_lossy()
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_habit_finds_its_answer() {
        for (input, answer) in [
            ("data/1.in", "data/1.out"),
            ("1.IN", "1.OUT"),
            ("01", "01.a"),
            ("t.1", "t.1.a"),
            ("2.in", "2.in.out"),
            ("input1.txt", "output1.txt"),
            ("input/input00.txt", "output/output00.txt"),
            ("in/x.txt", "out/x.txt"),
            ("in/1.in", "out/1.out"),
            ("input/1.in", "output/1.out"),
            ("inputs/input1.txt", "outputs/output1.txt"),
            ("task.in1", "task.ou1"),
            ("I.1", "O.1"),
            ("é/main-1.in", "é/main-1.sol"),
        ] {
            assert!(answer_paths(input.as_ref()).contains(&answer.into()), "{input}");
        }
        assert_eq!(answer_paths("1.in".as_ref())[0], Path::new("1.ans"));
        assert!(!answer_paths("t.1".as_ref()).contains(&"t.a".into()));
    }
}
