//! Renders a statement's text, on a thread whose stack is large enough for any formula.

use std::collections::BTreeMap;
use std::thread;

use super::nodes::remove_title;
use super::writer::{RenderedText, Writer};
use crate::model::units::MIB;
use crate::model::{Context, Error, Result};
use crate::problem::statement::StatementSettings;

/// The parser of formulas recurses. This is enough for the longest formula, however it is nested.
const STACK_BYTES: usize = 128 * MIB as usize;

/// `samples` has the HTML of each sample. They go where the text asks for them, or else after it.
pub fn render_text(
    text: &str,
    settings: &StatementSettings,
    title: Option<&str>,
    addresses: &BTreeMap<String, String>,
    samples: Vec<String>,
) -> Result<RenderedText> {
    let render = || {
        let mut document = settings.parse(text);
        remove_title(&mut document.nodes, title);
        Writer::write(document, settings, addresses, samples)
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, render);
        let rendered = thread.or_system_error(|| "cannot start a thread")?.join();
        rendered.map_err(|_| Error::fault("cannot render the statement"))
    })
}
