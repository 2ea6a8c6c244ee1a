//! What is special about running a debug build: its limits, and the settings of its sanitizers.

use std::ffi::OsString;

use super::runnable::Program;
use super::symbols::Symbols;
use crate::language::Language;
use crate::model::Limits;
use crate::model::units::GIB;
use crate::sandbox::{LaunchSpec, total_memory};

/// AddressSanitizer writes its report to a file in the scratch folder. The file's name is this,
/// followed by a dot and the id of the process.
pub const SANITIZER_LOG: &str = ".ojudge-sanitizer";

/// Reading the report depends on these, so they come after any options of the user's.
///
/// With `handle_abort`, a failed assertion or an uncaught exception leaves a report too. The
/// sanitizer's own symbolizer takes 100 ms for each run, so `symbols.rs` does that work.
const ASAN_OPTIONS: &str = "handle_abort=1:handle_sigill=1:symbolize=0:color=never:print_legend=0:\
    detect_leaks=0:verify_asan_link_order=0";
/// GCC's UndefinedBehaviorSanitizer can only write to stderr. It is told to abort, so that
/// AddressSanitizer writes a report for it.
const UBSAN_OPTIONS: &str = "halt_on_error=1:abort_on_error=1:symbolize=0:color=never";

/// AddressSanitizer needs memory of its own, however small the limit is.
const MIN_SANITIZED_MEMORY: u64 = GIB;
/// AddressSanitizer assumes that no stack is larger than this.
const MAX_SANITIZED_STACK: u64 = GIB;

impl Program {
    /// Returns the program's language if it was built with that language's `debug` settings.
    pub fn debug_language(&self) -> Option<&Language> {
        self.language_definition().filter(|language| language.is_debug_build)
    }

    /// Returns the symbols of a debug build that has AddressSanitizer.
    pub fn symbols(&self) -> Option<&Symbols> {
        self.symbols.as_deref()
    }

    pub fn local_file_line(&self) -> Option<&str> {
        self.local_file_line.as_deref()
    }

    /// Returns whether the debug flags ask for AddressSanitizer, and the compiler did not add it.
    pub fn lacks_sanitizer(&self) -> bool {
        self.debug_language().is_some_and(Language::has_address_sanitizer) && self.symbols.is_none()
    }

    /// Returns the limits for this program where an ordinary build would get `limits`.
    pub fn relaxed_limits(&self, mut limits: Limits) -> Limits {
        let Some(settings) = self.debug_language().and_then(|language| language.debug.as_ref())
        else {
            return limits;
        };
        if let Some(factor) = settings.time_factor {
            limits.set_time(limits.time.mul_f64(factor.0));
        }
        let factor = settings.memory_factor.map_or(1.0, |factor| factor.0);
        let mut memory = (limits.memory as f64 * factor) as u64;
        if self.symbols.is_some() {
            memory = memory.max(MIN_SANITIZED_MEMORY);
        }
        // A program that allocates without end must be stopped before it fills the machine.
        limits.memory = memory.min(total_memory() / 2).max(limits.memory);
        limits
    }

    /// Returns the stack size of a sanitized program. It is less than the memory limit, so that endless
    /// recursion is reported as a stack overflow, with its line.
    pub fn sanitized_stack_size(&self, memory_limit: u64) -> Option<u64> {
        self.symbols.as_ref().map(|_| (memory_limit / 4 * 3).min(MAX_SANITIZED_STACK))
    }

    /// Tells the sanitizers of a debug build how to report.
    pub fn add_sanitizer_options(&self, launch: &mut LaunchSpec) {
        if self.symbols.is_some() {
            append(launch, "ASAN_OPTIONS", &format!("{ASAN_OPTIONS}:log_path={SANITIZER_LOG}"));
            // When it starts, UndefinedBehaviorSanitizer sets AddressSanitizer's path to its own.
            append(launch, "UBSAN_OPTIONS", &format!("{UBSAN_OPTIONS}:log_path={SANITIZER_LOG}"));
        }
    }
}

fn append(launch: &mut LaunchSpec, name: &str, options: &str) {
    match launch.environment.iter_mut().find(|(found, _)| found == name) {
        Some((_, value)) => value.push(format!(":{options}")),
        None => launch.environment.push((OsString::from(name), options.into())),
    }
}
