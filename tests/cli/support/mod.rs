//! The helpers that all the tests share.

mod json;
mod output;
mod processes;
mod programs;
mod skipping;
mod test_dir;
#[cfg(confinable)]
mod test_user;

pub use json::*;
pub use output::*;
pub use processes::*;
pub use programs::*;
pub use skipping::*;
pub use test_dir::*;
#[cfg(confinable)]
pub use test_user::*;
