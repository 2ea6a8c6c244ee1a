//! Names the kind of a crash in words that the judge chooses. A contestant may be told the kind for
//! a hidden test, so it is never a piece of the program's own output.

use std::io::{self, Read};

use crate::language::Language;
use crate::model::Data;
use crate::problem::TestCase;
use crate::program::Program;
use crate::sandbox::{Measurements, Termination};

/// These two kinds say less than the message of a crash does.
pub const VAGUE_CRASH_KINDS: [&str; 2] = [NONZERO_EXIT, OTHER_SIGNAL];
const NONZERO_EXIT: &str = "exit code other than 0";
const OTHER_SIGNAL: &str = "ended by a signal";

// These are the exceptions and errors that each language defines and beginners meet.
const PYTHON_EXCEPTIONS: &str = "\
    AssertionError AttributeError EOFError FileNotFoundError ImportError IndentationError \
    IndexError KeyError ModuleNotFoundError NameError NotImplementedError OverflowError \
    PermissionError RecursionError RuntimeError StopIteration SyntaxError TypeError \
    UnboundLocalError UnicodeDecodeError UnicodeEncodeError ValueError ZeroDivisionError";
const JVM_EXCEPTIONS: &str = "\
    ArithmeticException ArrayIndexOutOfBoundsException AssertionError ClassCastException \
    ConcurrentModificationException FileNotFoundException IllegalArgumentException \
    IllegalFormatConversionException IllegalStateException IndexOutOfBoundsException \
    InputMismatchException IOException NegativeArraySizeException NoSuchElementException \
    NoSuchFileException NullPointerException NumberFormatException StackOverflowError \
    StringIndexOutOfBoundsException UnsupportedOperationException";
const JAVASCRIPT_EXCEPTIONS: &str = "RangeError ReferenceError SyntaxError TypeError";
const CSHARP_EXCEPTIONS: &str = "\
    ArgumentException ArgumentNullException ArgumentOutOfRangeException DivideByZeroException \
    FileNotFoundException FormatException IndexOutOfRangeException InvalidCastException \
    InvalidOperationException KeyNotFoundException NullReferenceException OverflowException";
const RUBY_EXCEPTIONS: &str = "\
    ArgumentError EOFError FrozenError IndexError KeyError LoadError NameError NoMethodError \
    RangeError RuntimeError TypeError ZeroDivisionError";
const PHP_EXCEPTIONS: &str = "ArgumentCountError DivisionByZeroError TypeError ValueError";
const PASCAL_EXCEPTIONS: &str =
    "EAccessViolation EConvertError EDivByZero EInOutError EIntOverflow ERangeError EZeroDivide";
const CPP_EXCEPTIONS: &str = "\
    std::invalid_argument std::length_error std::logic_error std::out_of_range std::runtime_error";

/// Returns the kind of crash with which a run of `program` on `case` ended.
pub fn crash_kind(measured: &Measurements, program: &Program, case: TestCase) -> &'static str {
    let known = program.language_definition().map_or("", exceptions_of);
    let stderr = String::from_utf8_lossy(&measured.stderr.text()).into_owned();
    if let Some(exception) = stderr.lines().rev().find_map(|line| reported_exception(line, known))
        && !is_given_in(case, exception)
    {
        return exception;
    }
    match measured.termination {
        _ if measured.exec_error.is_some() => "a file that cannot be executed",
        Termination::Signalled(libc::SIGSEGV | libc::SIGBUS) => "invalid memory access",
        Termination::Signalled(libc::SIGFPE) => "arithmetic error, such as a division by zero",
        Termination::Signalled(libc::SIGABRT) => "abort, such as a failed assertion",
        Termination::Exited(_) => NONZERO_EXIT,
        _ => OTHER_SIGNAL,
    }
}

fn exceptions_of(language: &Language) -> &'static str {
    let id = if language.dialect_of.is_empty() { &language.id } else { &language.dialect_of };
    match id.as_str() {
        "python" | "python2" => PYTHON_EXCEPTIONS,
        "java" | "kotlin" => JVM_EXCEPTIONS,
        "javascript" | "typescript" => JAVASCRIPT_EXCEPTIONS,
        "csharp" => CSHARP_EXCEPTIONS,
        "pascal" => PASCAL_EXCEPTIONS,
        "php" => PHP_EXCEPTIONS,
        "ruby" => RUBY_EXCEPTIONS,
        "cpp" => CPP_EXCEPTIONS,
        _ => "",
    }
}

/// Returns whether the program could have copied `name` from what the test gave it.
fn is_given_in(case: TestCase, name: &str) -> bool {
    let files = case.settings.files.iter().map(|(_, content)| content);
    case.settings.arguments.iter().any(|argument| argument.contains(name))
        || files.chain([case.input]).any(|data| contains(data, name).unwrap_or(true))
}

/// Searches data of any size, in constant memory.
fn contains(data: &Data, text: &str) -> io::Result<bool> {
    let mut source = data.open()?;
    let mut window = Vec::new();
    while (&mut source).take(1 << 16).read_to_end(&mut window)? > 0 {
        if memchr::memmem::find(&window, text.as_bytes()).is_some() {
            return Ok(true);
        }
        window.drain(..window.len().saturating_sub(text.len()));
    }
    Ok(false)
}

/// Returns the exception that a line names, if it is the line in which a runtime reports one.
fn reported_exception(line: &str, known: &'static str) -> Option<&'static str> {
    let name = match line.strip_prefix("terminate called after throwing an instance of ") {
        Some(quoted) => quoted.trim_matches('\''),
        // Ruby ends the line with the name in parentheses.
        None if known == RUBY_EXCEPTIONS => line.strip_suffix(')')?.rsplit_once(" (")?.1,
        None => {
            let starts = ["Exception in thread \"main\" ", "Fatal error: Uncaught "];
            let report = starts.iter().find_map(|start| line.strip_prefix(start)).unwrap_or(line);
            report.split(':').next()?.rsplit('.').next()?
        }
    };
    known.split_whitespace().find(|known| *known == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_report_of_each_runtime_gives_its_exception() {
        let java = "Exception in thread \"main\" java.util.InputMismatchException";
        let cpp = "terminate called after throwing an instance of 'std::out_of_range'";
        assert_eq!(
            reported_exception("ValueError: invalid literal: 'a.b'", PYTHON_EXCEPTIONS),
            Some("ValueError")
        );
        assert_eq!(reported_exception(java, JVM_EXCEPTIONS), Some("InputMismatchException"));
        for (line, known, name) in [
            (
                "a.rb:1:in `/': divided by 0 (ZeroDivisionError)",
                RUBY_EXCEPTIONS,
                "ZeroDivisionError",
            ),
            ("Fatal error: Uncaught TypeError: f() in a.php:3", PHP_EXCEPTIONS, "TypeError"),
            ("System.FormatException: Input string", CSHARP_EXCEPTIONS, "FormatException"),
            ("EDivByZero: Division by zero", PASCAL_EXCEPTIONS, "EDivByZero"),
        ] {
            assert_eq!(reported_exception(line, known), Some(name));
        }
        assert_eq!(reported_exception(cpp, CPP_EXCEPTIONS), Some("std::out_of_range"));
    }

    #[test]
    fn quoted_source_and_unknown_names_give_nothing() {
        assert_eq!(reported_exception("    except ValueError:", PYTHON_EXCEPTIONS), None);
        assert_eq!(reported_exception("SecretInputError: 17", PYTHON_EXCEPTIONS), None);
        assert_eq!(reported_exception("", PYTHON_EXCEPTIONS), None);
    }

    #[test]
    fn a_name_is_found_across_two_reads() {
        let data = Data::from(format!("{}KeyError", " ".repeat((1 << 16) - 3)).as_str());
        assert!(contains(&data, "KeyError").unwrap());
        assert!(!contains(&data, "NameError").unwrap());
    }
}
