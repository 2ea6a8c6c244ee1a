//! Renders HTML pages that need no server and no network. The templates in `pages/` escape all
//! markup. Anything that a user or a program wrote must also go through `printable` before it is
//! given to a template.

mod badge;
mod contestant;
mod index;
mod listing;
mod run;
mod submission;
mod verify;

use askama::Template;

use crate::model::{Error, Result};
pub use contestant::{DETAILS, FEEDBACK, contestant};
pub use index::index;
pub use run::run;
pub use verify::verified;

fn render(page: impl Template) -> Result<String> {
    page.render().map_err(|error| Error::fault(format!("cannot make a page: {error}")))
}

/// Returns the length of a bar that shows `part` out of `whole`, from 0 to 100.
fn bar_percent(part: f64, whole: f64) -> u32 {
    (100.0 * part / whole).clamp(0.0, 100.0).round() as u32
}
