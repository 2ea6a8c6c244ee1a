//! Pairs input files with answer files by their names, under the naming conventions in common use.
//! Nothing here reads the disk.

use std::path::{Path, PathBuf};

use crate::model::{Diagnostic, count_of};

/// The extensions of answer files, with the most likely first.
const ANSWER_EXTENSIONS: [&str; 10] =
    ["ans", "out", "sol", "a", "ok", "ou", "expected", "exp", "answer", "output"];

/// The words that show a file with a neutral extension to be an input.
const INPUT_WORDS: [&str; 3] = ["in", "input", "inputs"];

/// Each word that marks a path as an input, and the words that may replace it in the answer's path.
const ANSWER_WORDS: [(&str, &[&str]); 4] = [
    ("input", &["answer", "output", "expected"]),
    ("inputs", &["answers", "outputs"]),
    ("in", &["ans", "out", "sol", "ok", "ou", "expected", "exp"]),
    ("i", &["o"]),
];

/// Returns the paths at which the answer to `input` may be, with the most likely first.
pub fn answer_paths(input: &Path) -> Vec<PathBuf> {
    let name = input.to_string_lossy();
    let words = split_words(&name);
    let mut paths = Vec::new();

    for (position, &word) in words.iter().enumerate().rev() {
        for answer_word in answer_words_for(word) {
            for spelling in case_variants(answer_word, word) {
                // Replacing one word covers `1.in`, `task.in1`, `I.1` and `in/x.txt`.
                paths.push(replace_word_at(&words, position, &spelling));
                // Replacing all its occurrences covers `input/input00.txt`.
                paths.push(replace_every_word(&words, word, &spelling));
            }
        }
    }

    // `input/1.in` and `inputs/input1.txt` have two different words to replace.
    for prefix in ["out", "ans"] {
        let path = replace_all_input_words(&words, prefix);
        if path != input {
            paths.push(path);
        }
    }

    for extension in ANSWER_EXTENSIONS {
        for spelling in case_variants(extension, extension) {
            paths.push(format!("{name}.{spelling}").into());
            if !has_numbered_extension(input) {
                paths.push(input.with_extension(spelling));
            }
        }
    }
    paths
}

/// Splits `name` into runs of ASCII letters and runs of everything else. Nothing is dropped, so the
/// pieces can be joined again.
fn split_words(name: &str) -> Vec<&str> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    runs.filter_map(|run| str::from_utf8(run).ok()).collect()
}

/// Returns the words that may replace `word` in an answer's path. Most words have none.
fn answer_words_for(word: &str) -> &'static [&'static str] {
    for (input_word, answer_words) in ANSWER_WORDS {
        if word.eq_ignore_ascii_case(input_word) {
            return answer_words;
        }
    }
    &[]
}

/// Returns the lower-case `word` in lower case, in upper case and capitalised. The variant whose
/// letter case is like that of `example` comes first.
fn case_variants(word: &str, example: &str) -> [String; 3] {
    let lower = word.to_owned();
    let upper = word.to_uppercase();
    let capitalised = word[..1].to_uppercase() + &word[1..];
    let capital_count = example.chars().filter(char::is_ascii_uppercase).count();
    if capital_count == 0 {
        [lower, upper, capitalised]
    } else if capital_count == example.len() {
        [upper, lower, capitalised]
    } else {
        [capitalised, lower, upper]
    }
}

fn replace_word_at(words: &[&str], position: usize, replacement: &str) -> PathBuf {
    let mut words = words.to_vec();
    words[position] = replacement;
    words.concat().into()
}

fn replace_every_word(words: &[&str], old: &str, replacement: &str) -> PathBuf {
    let replaced = words.iter().map(|&word| if word == old { replacement } else { word });
    replaced.collect::<String>().into()
}

/// Replaces each word that marks an input with its answer word that starts with `prefix`.
fn replace_all_input_words(words: &[&str], prefix: &str) -> PathBuf {
    let mut path = String::new();
    for word in words {
        match answer_words_for(word).iter().find(|answer_word| answer_word.starts_with(prefix)) {
            Some(answer_word) => path.push_str(&case_variants(answer_word, word)[0]),
            None => path.push_str(word),
        }
    }
    path.into()
}

/// Returns whether the extension ends in a digit, as in `task.in1`. Such an extension holds the
/// number of the test, so it must not be dropped.
fn has_numbered_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.as_encoded_bytes().last().is_some_and(u8::is_ascii_digit)
}

/// Returns whether the path alone shows that a file is an input, even if it has no answer file.
pub fn is_named_as_input(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let unnumbered_extension = extension.trim_end_matches(|c: char| c.is_ascii_digit());

    // `I.1` is an input, but a plain `I` is not.
    if unnumbered_extension.is_empty() && stem.eq_ignore_ascii_case("i") {
        return !extension.is_empty();
    }
    // A bare number such as `01` is an input.
    if extension.is_empty() && stem.as_encoded_bytes().iter().all(u8::is_ascii_digit) {
        return true;
    }
    // A neutral extension says nothing, so a word in the path must, as in `input1.txt`.
    if is_one_of(unnumbered_extension, &["", "txt", "dat"]) {
        let name = path.to_string_lossy();
        return split_words(&name).iter().any(|word| is_one_of(word, &INPUT_WORDS));
    }
    has_input_extension(path)
}

/// Returns whether the file's extension or its folder is there to mark it as an input. A word in
/// its name, as in `gen_input.txt`, is a weaker sign.
pub fn is_filed_as_input(path: &Path) -> bool {
    let folder = path.parent().unwrap_or(path).to_string_lossy();
    let is_in_input_folder = split_words(&folder).iter().any(|word| is_one_of(word, &INPUT_WORDS));
    has_input_extension(path) || (is_in_input_folder && is_named_as_input(path))
}

fn has_input_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    is_one_of(extension.trim_end_matches(|c: char| c.is_ascii_digit()), &["in", "inp", "input"])
}

/// Returns what the names of like-named inputs have in common. Around the words that mark an input,
/// a stretch of text becomes `*` if it has letters, and `#` if it only has digits. So `input1` and
/// `input2` are alike, and so are `big_input` and `small_input`, but not `input1` and `gen_input`.
pub fn name_pattern(input: &Path) -> String {
    let name = test_name(input.file_name().unwrap_or_default().as_ref());
    let words = split_words(&name);
    let stretches = words.split(|word| is_one_of(word, &INPUT_WORDS)).map(|words| words.concat());
    let symbols = stretches.map(|text| match text {
        _ if text.contains(char::is_alphabetic) => "*",
        _ if text.contains(char::is_numeric) => "#",
        _ => "",
    });
    symbols.collect::<Vec<_>>().join("in")
}

pub fn has_answer_extension(path: &Path) -> bool {
    is_one_of(&path.extension().unwrap_or_default().to_string_lossy(), &ANSWER_EXTENSIONS)
}

/// Returns whether `word` is among `choices`, ignoring letter case.
fn is_one_of(word: &str, choices: &[&str]) -> bool {
    choices.iter().any(|choice| word.eq_ignore_ascii_case(choice))
}

/// Returns a warning about answer files that belong to no input, or `None` if the list is empty.
pub fn unpaired_answers_warning(answers: &[PathBuf]) -> Option<Diagnostic> {
    let first = answers.first()?.display();
    let count = count_of(answers.len(), "answer file");
    Some(Diagnostic::new(format!("found no input for {count}, such as {first}")))
}

/// Returns the name of the test whose input is at `input`. It is the path without its extension,
/// unless the extension holds the number of the test.
pub fn test_name(input: &Path) -> String {
    if has_numbered_extension(input) {
        return input.to_string_lossy().into_owned();
    }
    input.with_extension("").to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_found_under_each_naming_convention() {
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
            ("test1.in", "test1.expected"),
            ("é/main-1.in", "é/main-1.sol"),
        ] {
            assert!(answer_paths(input.as_ref()).contains(&answer.into()), "{input}");
        }
    }

    #[test]
    fn the_ans_extension_is_tried_first() {
        assert_eq!(answer_paths("1.in".as_ref())[0], Path::new("1.ans"));
    }

    #[test]
    fn an_extension_that_numbers_the_test_is_not_replaced() {
        assert!(!answer_paths("t.1".as_ref()).contains(&"t.a".into()));
    }
}
