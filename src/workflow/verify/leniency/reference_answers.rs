//! Warns if the reference gives answers and seems to print prompts. All that it prints becomes the
//! answer, so a right program with other prompts would fail.

use std::io;

use super::expectations::Expectations;
use super::right_outputs::{RightOutput, Source};
use crate::check::{LenientChecker, quoted};
use crate::model::Data;
use crate::problem::Answer;

const REMEDY: &str = "make the reference print only the result, or write an `output` for each test";

pub fn warning(expectations: &Expectations, outputs: &[RightOutput]) -> io::Result<Option<String>> {
    let mut generated = Vec::new();
    for expectation in &expectations.distinct {
        if matches!(expectation.test.answer, Answer::Generated(_)) {
            generated.push(expectation);
        }
    }
    let Some(first) = generated.first() else { return Ok(None) };

    // A written answer shows how much of the reference's output the setter means to ask for.
    for output in outputs.iter().filter(|output| output.source == Source::Reference) {
        let written = &expectations.distinct[output.expectation].answer;
        if let Ok(from_reference) = expectations.checker.read_answer(&output.data)?
            && (!written.is_plain_text() || !from_reference.accepts(written.data())?)
        {
            return Ok(Some(format!(
                "the reference prints more than test {} asks for, and test {} asks for all that \
                 the reference prints; {REMEDY}",
                output.test.name, first.test.name
            )));
        }
    }

    let has_written_answer = generated.len() < expectations.distinct.len();
    if has_written_answer || matches!(expectations.checker, LenientChecker::Numbers { .. }) {
        return Ok(None);
    }
    let Some(prompt) = prompt_at_start(first.answer.data())? else { return Ok(None) };
    for expectation in &generated {
        if expectation.answer.data().head(prompt.len() as u64)? != prompt {
            return Ok(None);
        }
    }
    let prompt = quoted(&prompt);
    Ok(Some(format!(
        "every answer starts with {prompt}, so students must print that too; {REMEDY}"
    )))
}

/// Returns the text up to the first colon or question mark, if it is on the first line and has a letter.
fn prompt_at_start(answer: &Data) -> io::Result<Option<Vec<u8>>> {
    let text = answer.head(u64::MAX)?;
    let Some(end) = text.iter().position(|byte| b":?\n".contains(byte)) else { return Ok(None) };
    let has_letter = String::from_utf8_lossy(&text[..end]).contains(char::is_alphabetic);
    Ok((text[end] != b'\n' && has_letter).then(|| text[..=end].to_vec()))
}
