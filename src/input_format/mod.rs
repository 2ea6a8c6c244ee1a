//! Input formats: a small language that declares what a problem's input looks like, as in
//! `n:1..1000; a[n]:1..1e9`. `docs/input-format.md` describes the language.
//!
//! One declaration is used in three ways: to validate an input, to draw random inputs, and to
//! shrink an input on which a program fails.

mod budget;
mod cursor;
mod declaration;
mod distinct;
mod draw;
mod edit_graph;
mod error;
mod expression;
mod field_reader;
mod graph_check;
mod groups;
mod lines;
mod lookahead;
mod minimize;
mod narrow;
mod parse;
mod parse_expression;
mod parse_field;
mod parse_sums;
mod progress;
mod python;
mod random;
mod ranges;
mod reached;
mod real;
mod refit;
mod sample;
mod sample_graph;
mod scope;
mod shrink;
mod simplify;
mod size;
mod token_reader;
mod union_find;
mod validate;
mod value;

use declaration::Declaration;
pub use error::FormatError;
pub use groups::GroupBounds;
pub use minimize::{remove_chunks, shrink_number};
pub use random::Random;
pub use reached::ReachedBounds;
pub use size::InputSize;
use validate::ValidInput;

use crate::model::{Cancellation, Context, Data, Result};

/// A parsed input format.
#[derive(Clone, Debug)]
pub struct InputFormat {
    declaration: Declaration,
    /// If groups restrict the format, the same declaration with their conditions in its bounds.
    tightened: Option<Declaration>,
}

impl InputFormat {
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        Ok(Self { declaration: parse::parse(text)?, tightened: None })
    }

    /// Returns the format of the inputs that also meet the `condition` of a group. The span of an
    /// error counts from the start of `text`, where the condition would be at the offset
    /// `offset_of_next_condition`.
    pub fn restricted(&self, condition: &str) -> Result<Self, FormatError> {
        let mut declaration = self.declaration.clone();
        groups::add_condition(&mut declaration, condition)?;
        let span = self.offset_of_next_condition()..declaration.text.trim_end().len();
        Ok(Self { tightened: Some(groups::tighten(&declaration, span)?), declaration })
    }

    pub fn offset_of_next_condition(&self) -> usize {
        groups::offset_of_next_condition(&self.declaration)
    }

    /// Returns a Python 3 program that accepts the inputs which `validate` accepts without a warning.
    /// `groups` holds the names and conditions of the groups that its arguments can name.
    pub fn python_validator(&self, groups: &[(&str, &str)]) -> Result<String, FormatError> {
        python::validator(&self.declaration, groups)
    }

    /// Returns the declaration as it was written, with a further line for each group's condition.
    pub fn text(&self) -> &str {
        &self.declaration.text
    }

    /// Returns the declaration without comments, blank lines and trailing whitespace, none of which
    /// affect the inputs that are drawn.
    ///
    /// Stored files hold a hash of this text, so it must stay the same in later releases.
    pub fn normalized_text(&self) -> String {
        let mut normalized = String::new();
        for line in self.text().lines() {
            let content = line.trim();
            if !content.is_empty() && !content.starts_with('#') {
                normalized.push_str(line.trim_end());
                normalized.push('\n');
            }
        }
        normalized
    }

    /// Checks an input while it reads it. The inner error names the line, the field and the bound
    /// that was broken.
    pub fn validate(
        &self,
        input: &Data,
        cancellation: Option<&Cancellation>,
    ) -> Result<Result<ValidInput, String>> {
        validate::validate(&self.declaration, input, cancellation)
            .or_system_error(|| "cannot read an input")
    }

    /// Describes each bound that is not among those `reached`, in the form `n = 100`.
    pub fn unreached(&self, reached: &ReachedBounds) -> Vec<String> {
        reached.describe_unreached(&self.declaration)
    }

    /// Returns the bounds that are tighter here than in `original`, of which this is a restriction.
    pub fn bounds_tighter_than(&self, original: &Self) -> Option<GroupBounds> {
        GroupBounds::new(&original.declaration, &self.declaration, self.tightened.as_ref()?)
    }

    /// Returns whether a sum is taken over a varying number of test cases.
    pub fn sums_over_cases(&self) -> bool {
        !narrow::case_counts(&self.declaration).is_empty()
    }

    /// Returns a random valid input. The error points at the part of the declaration that could not
    /// be satisfied.
    pub fn draw(&self, size: InputSize, random: &mut Random) -> Result<String, FormatError> {
        let declaration = self.tightened.as_ref().unwrap_or(&self.declaration);
        draw::draw(declaration, size, draw::MAX_ELEMENTS, random)
    }

    /// Searches for a smaller version of `input` on which a program still fails.
    ///
    /// `still_fails` is called with valid inputs, each smaller than the last for which it returned
    /// true. That last one is the result, which the caller must keep. The search ends when no step
    /// gives a smaller input that fails. If `input` is invalid, nothing is tried.
    ///
    /// Many steps may pass without a valid input, so `may_go_on` is called before each. An error from
    /// either function ends the search.
    pub fn shrink<E>(
        &self,
        input: &Data,
        may_go_on: &dyn Fn() -> Result<(), E>,
        still_fails: &mut dyn FnMut(&str) -> Result<bool, E>,
    ) -> Result<(), E> {
        let allows_input = |tightened: &&Declaration| {
            matches!(validate::validate(tightened, input, None), Ok(Ok(_)))
        };
        let declaration = self.tightened.as_ref().filter(allows_input).unwrap_or(&self.declaration);
        shrink::shrink(declaration, input, may_go_on, still_fails)
    }
}

#[cfg(test)]
mod tests;
