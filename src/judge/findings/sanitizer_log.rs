//! Parses the log of AddressSanitizer, which has addresses and no symbols.

const ERROR_MARK: &str = "ERROR: AddressSanitizer: ";
const SUMMARY_MARK: &str = "SUMMARY: AddressSanitizer: ";
pub const UNDEFINED_BEHAVIOR_MARK: &str = ": runtime error: ";

pub struct SanitizerLog<'a> {
    /// The lines from that of the error to the last before the summary.
    pub lines: Vec<&'a str>,
    /// The sanitizer's name for the error.
    name: &'a str,
}

/// A line of a stack trace, such as `#3 0x4013bd  (/folder/program+0x4013bd)`.
#[derive(Debug, PartialEq)]
pub struct RawFrame<'a> {
    pub number: &'a str,
    pub module: &'a str,
    pub offset: u64,
}

impl<'a> RawFrame<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (number, rest) = line.trim_start().strip_prefix('#')?.split_once(' ')?;
        let (module, rest) = rest.split_once('(')?.1.rsplit_once("+0x")?;
        let offset = u64::from_str_radix(rest.split_once(')')?.0, 16).ok()?;
        Some(Self { number, module, offset })
    }
}

impl<'a> SanitizerLog<'a> {
    /// Returns `None` if the log has no error in the program. It may have only warnings, or say that
    /// the sanitizer itself cannot work.
    pub fn parse(text: &'a str) -> Option<Self> {
        let is_error =
            |line: &str| line.contains(ERROR_MARK) || line.contains(UNDEFINED_BEHAVIOR_MARK);
        let from_error = text.lines().skip_while(|line| !is_error(line));
        let mut lines: Vec<&str> =
            from_error.take_while(|line| !line.starts_with("SUMMARY: ")).collect();
        // The first line starts with the id of the process.
        let first = lines.first_mut()?;
        *first = first.find(ERROR_MARK).map_or(*first, |start| &first[start..]);
        let summary = text.lines().find_map(|line| line.strip_prefix(SUMMARY_MARK));
        let named = summary.or(first.strip_prefix(ERROR_MARK)).unwrap_or_default();
        let name = named.split([' ', ':']).next().unwrap_or_default();
        Some(Self { lines, name })
    }

    pub fn is_abort(&self) -> bool {
        self.name == "ABRT"
    }

    /// Returns the stack trace of the error itself.
    pub fn first_trace(&self) -> Vec<RawFrame<'a>> {
        self.trace_after("")
    }

    /// Returns the stack trace that follows the first line which contains `heading`.
    pub fn trace_after(&self, heading: &str) -> Vec<RawFrame<'a>> {
        let from_heading = self.lines.iter().skip_while(|line| !line.contains(heading));
        let from_trace = from_heading.skip_while(|line| !is_frame(line));
        from_trace
            .take_while(|line| is_frame(line))
            .filter_map(|line| RawFrame::parse(line))
            .collect()
    }

    pub fn kind_and_description(&self) -> (String, String) {
        let (kind, description) = match self.name {
            "ABRT" => (
                "abort",
                "from the program itself, or from a check whose message did not reach stderr",
            ),
            "FPE" => ("arithmetic-error", "SIGFPE, as from a division by zero"),
            "ILL" => ("illegal-instruction", "SIGILL"),
            "SEGV" | "BUS" if self.line_with("points to the zero page").is_some() => {
                ("null-pointer", "SEGV at an address near 0")
            }
            "SEGV" | "BUS" => ("invalid-memory-access", "SEGV, as from an index far out of range"),
            "stack-overflow" => {
                (self.name, "the recursion is too deep, or a local array too large")
            }
            _ => return (self.name.into(), self.describe_access()),
        };
        (kind.into(), description.into())
    }

    /// Says what was read or written, and where that is. It leaves out the addresses.
    fn describe_access(&self) -> String {
        let is_access = |line: &&&str| line.starts_with("READ of") || line.starts_with("WRITE of");
        let Some(access) = self.lines.iter().find(is_access) else {
            let error = self.lines[0].trim_start_matches(ERROR_MARK);
            return before_any(error, &[" on 0x", " on address", " (0x", " (thread"]).into();
        };
        let mut description = before_any(access, &[" at 0x"]).to_owned();
        // The line for a local variable is like `[32, 44) 'a' (line 5) <== Memory access at ...`.
        if let Some(variable) = self.line_with("<== Memory access") {
            let name = variable.split('\'').nth(1).unwrap_or_default();
            let position = if variable.contains("is inside") { "in" } else { "outside" };
            description += &format!(", {position} the local variable '{name}'");
        } else if let Some((_, place)) =
            self.lines.iter().find_map(|line| line.split_once(" is located "))
        {
            description +=
                &format!(", {}", before_any(place, &[" [0x", " defined in", " of thread"]));
        }
        description
    }

    fn line_with(&self, text: &str) -> Option<&'a str> {
        self.lines.iter().copied().find(|line| line.contains(text))
    }
}

/// A frame at a wild address has no module, so `RawFrame` cannot parse it.
fn is_frame(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// Returns the part of `text` before the first of `ends`.
fn before_any<'a>(text: &'a str, ends: &[&str]) -> &'a str {
    let end = ends.iter().filter_map(|end| text.find(end)).min();
    &text[..end.unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_or_a_failure_to_start_is_no_error_of_the_program() {
        let warning = "==7==WARNING: ASan is ignoring requested __asan_handle_no_return\n";
        let failure = "==7==ERROR: AddressSanitizer failed to allocate 0xdfff0001000 bytes\n";
        assert!(SanitizerLog::parse(warning).is_none());
        assert!(SanitizerLog::parse(failure).is_none());
    }

    #[test]
    fn a_module_may_have_parentheses_in_its_path_and_be_followed_by_a_build_id() {
        let frame = RawFrame::parse("    #12 0x4013bd  (/a (2)/program+0x13bd) (BuildId: 5f)");
        assert_eq!(
            frame,
            Some(RawFrame { number: "12", module: "/a (2)/program", offset: 0x13bd })
        );
    }
}
