//! A file that was handed in and not graded, as the class page and a student's page list it.

use crate::model::printable_name;
use crate::workflow::grade::Ungraded;

pub struct UngradedView {
    pub file: String,
    pub reason: String,
}

impl UngradedView {
    pub fn new(ungraded: &Ungraded) -> Self {
        Self { file: printable_name(&ungraded.file), reason: printable_name(&ungraded.reason) }
    }
}
