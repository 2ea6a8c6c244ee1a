//! Turns a selected program into one that can be run: finds the toolchain, compiles in the sandbox,
//! and caches the result. Which files make the program has been decided before, in `submission`.

mod builder;
mod command;
mod compile;
mod compiler;
mod compiler_run;
mod context;
mod elf;
mod jvm;
mod launch;
mod placeholders;
mod precompile;
mod probe;
mod runnable;
mod toolchain;
mod toolchains;

pub use builder::Builder;
pub use command::{SOLVER_COMMAND, SOLVER_REJECTS_INPUT};
pub use compiler_run::COMPILATION_STOPPED;
pub use context::BuildContext;
pub use placeholders::usual_heap;
pub use runnable::{Build, Program};
