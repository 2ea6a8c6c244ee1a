//! Turns a selected program into one that can be run: finds the toolchain, compiles in the sandbox,
//! and caches the result. Which files make the program has been decided before, in `submission`.

mod build_cache;
mod builder;
mod calls;
mod command;
mod compiler;
mod compiler_run;
mod context;
mod crash_hooks;
mod debug_build;
mod dependencies;
mod elf;
mod hints;
mod identity;
mod jvm;
mod launch;
mod library;
mod local_files;
mod notes;
mod placeholders;
mod precompile;
mod probe;
mod recipe;
mod runnable;
mod script_copy;
mod symbols;
mod temporary;
mod tmp_use;
mod toolchain;
mod toolchains;

#[cfg(feature = "server")]
pub use builder::BUILD_SCRIPT_LANGUAGES;
pub use builder::Builder;
pub use calls::{Calls, build_with_calls, defines_a_name_in, launchers_digest};
#[cfg(feature = "server")]
pub use command::installed_commands_digest;
pub use command::{SOLVER_COMMAND, SOLVER_REJECTS_INPUT, why_script_is_refused};
pub use compiler_run::COMPILATION_STOPPED;
pub use context::BuildContext;
pub use crash_hooks::{
    CrashHooks, CrashReport, JVM_HOOK, JVM_HOOK_CLASS, SCRIPT_HOOKS, syntax_check,
    with_hook_in_source,
};
pub use debug_build::SANITIZER_LOG;
pub use elf::Elf;
pub use hints::encoding_hint;
pub use notes::{BuildNotes, PostponedWork};
pub use placeholders::{Placeholders, usual_heap};
pub use recipe::Recipe;
pub use runnable::{Build, MisfitKind, Program};
pub use symbols::Symbols;
pub use temporary::TemporaryProgram;
pub use tmp_use::may_use_tmp;
pub use toolchain::{FileStamp, find_on_path};
