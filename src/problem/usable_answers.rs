//! Refuses answers that would give contestants wrong verdicts: one that accepts anything, and one
//! that has a text which its own test forbids.

use super::definition::Problem;
use super::test::{Answer, Test, TestSettings};
use crate::check::{ForbiddenTexts, quoted};
use crate::model::{Context, Data, Diagnostic, Error, Result, printable_path};

/// Fails if the answer of one of `tests` cannot be used. The error points at the answer.
pub fn require_usable_answers<'a>(
    problem: &Problem,
    tests: impl IntoIterator<Item = &'a Test>,
) -> Result<()> {
    for test in tests.into_iter().filter(|_| problem.needs_answers()) {
        let Some(answer) = test.answer.data() else { continue };
        let Some(reason) = why_answer_is_unusable(problem, &test.test_settings, answer)? else {
            continue;
        };
        let (subject, help) = match (&test.answer, answer) {
            (Answer::Generated(_), _) => {
                let help = "correct the reference and run `ojudge generate`, or write an `output`";
                ("the stored answer".to_owned(), Some(help.into()))
            }
            (_, Data::File { path, .. }) => {
                let name = printable_path(path.strip_prefix(&problem.folder).unwrap_or(path));
                (format!("the answer in {name}"), reason.help)
            }
            _ => ("the answer".to_owned(), reason.help),
        };
        let message = format!("test {}: {subject} {}", test.name, reason.message);
        let location = test.answer_place.location();
        return Err(Error::Invalid(Diagnostic { message, location, help }.into()));
    }
    Ok(())
}

/// The message of the result continues a sentence that starts with "the answer".
pub fn why_answer_is_unusable(
    problem: &Problem,
    settings: &TestSettings,
    answer: &Data,
) -> Result<Option<Diagnostic>> {
    let cannot_read = || "cannot read an answer";
    if let Some(checker) = problem.lenient_checker() {
        match checker.read_answer(answer).or_system_error(cannot_read)? {
            Err(reason) => return Ok(Some(reason)),
            // A pattern such as `\d{2}` does not say which texts a right output has.
            Ok(answer) if !answer.is_plain_text() => return Ok(None),
            Ok(_) => {}
        }
    }
    let forbidden = ForbiddenTexts::new(&settings.forbidden).or_system_error(cannot_read)?;
    let Some(found) = forbidden.find(answer).or_system_error(cannot_read)? else { return Ok(None) };
    let text = quoted(found.text.as_bytes());
    Ok(Some(Diagnostic {
        help: Some("`forbidden` ignores letter case, and compares numbers by value".into()),
        ..Diagnostic::new(format!("contains {text}, which the test forbids"))
    }))
}
