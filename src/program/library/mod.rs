//! The user's own library of C and C++ headers, which lies outside the program that uses it.
//!
//! | File | Job |
//! |---|---|
//! | `search_path` | Collects the folders from `languages.yaml`, `--flags` and the environment |
//! | `access` | Decides which files in them a compiler may read |
//! | `scan` | Follows a program's `#include` lines through them, which gives the key of its build |
//! | `program_library` | Joins those three for one program |
//! | `overrides` | Notices when a new header hides one that the compiler read |
//! | `hint` | Says what to do about a header that the compiler did not get |

mod access;
mod hint;
mod include_lines;
mod overrides;
mod program_library;
mod scan;
mod search_path;

pub use access::without_dots;
pub use hint::{missing_header, missing_header_hint, require_no_refused_header};
pub use overrides::{changed_overrides, record_overrides};
pub use program_library::{Library, ShownLibrary};
pub use search_path::configured_folders;
