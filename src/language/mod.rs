//! The programming languages: how each is recognised, compiled and run. The definitions are data,
//! in `languages.yaml`. Nothing here looks for a toolchain or runs one.

mod debug;
mod definition;
mod include_flags;
#[cfg(feature = "server")]
pub mod shared_definition;
mod shebang;
mod table;
mod unused_keys;

pub use definition::{CallStyle, Language, Precompilation, WRAPPER_PROCESSES, has_extension};
pub use include_flags::{IncludeFlag, IncludeKind, include_flags};
pub use shebang::{is_native_executable, script_interpreter, shebang_command};
pub use table::Languages;
