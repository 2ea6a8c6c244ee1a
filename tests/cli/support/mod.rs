//! The helpers that all the tests share.

#[cfg(confinable)]
mod autograder;
mod browser;
mod chromium;
mod json;
mod output;
#[cfg(all(feature = "server", confinable))]
mod postgres;
mod processes;
mod programs;
#[cfg(all(feature = "server", confinable))]
mod server;
mod skipping;
#[cfg(target_os = "linux")]
mod terminal;
mod test_dir;
#[cfg(confinable)]
mod test_user;
#[cfg(all(feature = "server", confinable))]
mod web_browser;
#[cfg(all(feature = "server", confinable))]
mod web_client;

#[cfg(confinable)]
pub use autograder::*;
pub use browser::*;
pub use json::*;
pub use output::*;
#[cfg(all(feature = "server", confinable))]
pub use postgres::*;
pub use processes::*;
pub use programs::*;
#[cfg(all(feature = "server", confinable))]
pub use server::*;
pub use skipping::*;
#[cfg(target_os = "linux")]
pub use terminal::*;
pub use test_dir::*;
#[cfg(confinable)]
pub use test_user::*;
#[cfg(all(feature = "server", confinable))]
pub use web_client::*;
