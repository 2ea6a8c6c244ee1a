//! Times and durations as the pages show them.

use std::fmt::{self, Display};

use askama::filters::HtmlSafe;

use crate::server::time::Timestamp;

/// A time in milliseconds since 1970. It is written in UTC, and site.js shows it in the reader's zone.
#[derive(Clone, Copy)]
pub struct Time(pub i64);

impl HtmlSafe for Time {}

impl Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let time = Timestamp(self.0).in_utc().ok_or(fmt::Error)?;
        let (exact, shown) = (time.format("%FT%TZ"), time.format("%F %R UTC"));
        write!(out, r#"<time datetime="{exact}">{shown}</time>"#)
    }
}

/// Shows milliseconds as a clock does, such as `1:05:09`.
pub fn show_clock(milliseconds: i64) -> String {
    let seconds = milliseconds.max(0) / 1000;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
