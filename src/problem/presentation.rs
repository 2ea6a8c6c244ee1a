//! How a sample is shown to contestants, where that differs from how it is judged.

use crate::check::head_excerpt;
use crate::model::{Context, Data, Excerpt, Result, SampleSecrets};

const MAX_SHOWN_LINES: usize = 30;

/// By default, contestants see a sample's own input and answer, and what the checker says of it.
#[derive(Clone, Debug, Default)]
pub struct Presentation {
    /// Whether the input and the answer are only for an interactor or a checker to read.
    pub hides_data: bool,
    /// Whether the checker's messages are for the jury, unless they are in `teammessage.txt`.
    pub hides_checker_output: bool,
    /// What to show in place of the input.
    pub input: Option<Data>,
    /// What to show in place of the answer.
    pub answer: Option<Data>,
    /// An example of the conversation between the judge and a solution.
    pub interaction: Option<Data>,
}

impl Presentation {
    /// Returns what a result needs to know in order to be shown to a contestant.
    pub fn secrets(&self) -> Result<SampleSecrets> {
        let excerpt = |data: &Option<Data>| {
            let excerpt = data.as_ref().map(|data| head_excerpt(data, MAX_SHOWN_LINES));
            excerpt.transpose().or_invalid(|| "cannot read a sample")
        };
        let nothing = Excerpt { lines: Vec::new(), complete: true, expanded: None };
        Ok(SampleSecrets {
            hides_checker_output: self.hides_checker_output,
            shown_input: excerpt(&self.input)?.or(self.hides_data.then_some(nothing)),
            interaction: excerpt(&self.interaction)?,
        })
    }
}
