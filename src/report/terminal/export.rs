//! The report of `export`.

use super::text::ReportText;
use crate::model::{count_of, printable, printable_path};
use crate::workflow::export::Exported;

pub fn exported(exported: &Exported) -> String {
    let mut report = ReportText::default();
    report.line(format!(
        "{}: wrote {} with {}",
        printable(&exported.problem),
        printable_path(&exported.out),
        count_of(exported.tests, "test"),
    ));
    report.lines("  ", exported.advice.iter().map(printable));
    report.into_string()
}
