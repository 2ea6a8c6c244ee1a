//! A bug that the checks of a debug build have caught in one run.

#[derive(Clone, Debug)]
pub struct DebugFinding {
    /// A short name, such as `heap-buffer-overflow`.
    pub kind: String,
    /// What went wrong, in one printable line. It may be empty.
    pub description: String,
    /// The lines of the user's own code that led to the bug, from the innermost call outwards.
    pub calls: Vec<SourceLine>,
    /// Where the memory that was misused had been freed, and where it had been allocated.
    pub freed_at: Option<SourceLine>,
    pub allocated_at: Option<SourceLine>,
    /// All that the checks reported, with the user's file names.
    pub report: String,
}

/// One line of the user's source or headers. Both texts are printable.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceLine {
    pub file: String,
    pub number: usize,
    pub text: String,
}

impl DebugFinding {
    /// Returns the kind, the place and the description in one line.
    pub fn summary(&self) -> String {
        let mut summary = self.kind.clone();
        if let Some(line) = self.calls.first() {
            summary += &format!(" at {}:{}", line.file, line.number);
        }
        if !self.description.is_empty() {
            summary += &format!(": {}", self.description);
        }
        summary
    }

    /// Returns a line for each place in the user's code, which quotes that code.
    pub fn quoted_lines(&self) -> Vec<String> {
        let mut places = Vec::new();
        for (index, line) in self.calls.iter().enumerate() {
            places.push((if index == 0 { "at" } else { "called from" }, line));
        }
        places.extend(self.freed_at.iter().map(|line| ("freed at", line)));
        places.extend(self.allocated_at.iter().map(|line| ("allocated at", line)));
        let quote = |(role, line): (&str, &SourceLine)| {
            format!("{role} {}:{} | {}", line.file, line.number, line.text)
        };
        places.into_iter().map(quote).collect()
    }

    /// Returns whether the program only asked for more memory than it could get.
    pub fn is_lack_of_memory(&self) -> bool {
        matches!(self.kind.as_str(), "allocation-size-too-big" | "out-of-memory")
    }
}
