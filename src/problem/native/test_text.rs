//! Catches the ways in which YAML changes the text of an inline test without the author noticing.

use super::context::LoadContext;
use crate::model::{Diagnostic, Result};
use crate::yaml::{Document, Node};

/// An author who makes one of these mistakes usually makes it in every test.
const MAX_WARNINGS_PER_MISTAKE: usize = 3;

/// Refuses an `input`, an `output`, a `call` or an `input_format` that YAML would not read as it was typed.
pub fn require_verbatim(document: &Document) -> Result<()> {
    if let Some(tests) = document.root.get("tests") {
        for text in inputs_and_outputs(tests) {
            document.require_verbatim(text)?;
        }
    }
    if let Some(text) = document.root.get("input_format") {
        document.require_verbatim(text)?;
    }
    Ok(())
}

/// Returns warnings about `output:` keys without a value. People write that to leave the answer to
/// the reference solution, but it means that the answer is empty.
pub fn bare_output_warnings(context: &LoadContext) -> Vec<Diagnostic> {
    let message = "this means an empty answer; remove the key to use the reference, or write `''`";
    let outputs = context.node("tests").items().iter().filter_map(|test| test.get("output"));
    outputs
        .filter(|output| output.span.is_empty())
        .take(MAX_WARNINGS_PER_MISTAKE)
        .map(|output| context.warning(output, message))
        .collect()
}

/// Returns warnings about text in quotes or after `>` that has several lines. YAML joins such lines
/// by design, but the author almost always means to keep them.
pub fn joined_line_warnings(context: &LoadContext) -> Vec<Diagnostic> {
    let message = "YAML joins these lines into one; write `|` after the key to keep them";
    inputs_and_outputs(context.node("tests"))
        .filter(|text| context.document.joins_lines(text))
        .take(MAX_WARNINGS_PER_MISTAKE)
        .map(|text| context.warning(text, message))
        .collect()
}

/// Returns the value of every `input`, `output` and `call` key in the list of tests.
fn inputs_and_outputs(tests: &Node) -> impl Iterator<Item = &Node> {
    let texts = tests.items().iter().flat_map(|test| {
        [test.get("input"), test.get("output"), test.get("call").filter(|call| !call.is_map())]
    });
    texts.flatten()
}
