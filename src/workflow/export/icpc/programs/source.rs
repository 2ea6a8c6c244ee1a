//! Reads one of the problem's own programs, and tells from its text what it may do.

use std::path::Path;

use regex_lite::Regex;

use crate::judge::Job;
use crate::language::is_native_executable;
use crate::model::{Context, Data, Error, Result};
use crate::problem::{JuryProgram, Problem, Protocol};
use crate::submission::names::ProblemNames;
use crate::submission::{ProgramFile, Relevance, SelectedProgram, select_from_spec};

pub struct Source {
    /// What messages call the program, such as `the checker check.cpp`.
    pub description: String,
    pub protocol: Protocol,
    /// It is a script or a set of sources.
    pub selected: SelectedProgram,
    /// The text of all its files, except `testlib.h`.
    own_text: String,
    has_testlib: bool,
}

impl Source {
    /// Fails if the program has no source that a package could hold.
    pub fn read(job: &Job, problem: &Problem, role: &str, program: &JuryProgram) -> Result<Self> {
        let path = program.source.to_string();
        let path = Path::new(&path).strip_prefix(&problem.folder).unwrap_or(path.as_ref());
        let description = format!("the {role} {}", path.display());
        let refuse = |cause: &str| {
            Error::invalid(format!("{description} cannot be exported, because {cause}"))
                .help("name its source file in the problem")
        };
        let read = |content: &Data| {
            content.head(u64::MAX).or_invalid(|| format!("cannot read {description}"))
        };
        let selection =
            select_from_spec(&program.source, &ProblemNames::default(), job.languages()?)?;
        let selected = match selection.best[0].program()? {
            SelectedProgram::Builtin(_) | SelectedProgram::Command(_) => {
                return Err(refuse("it is not a file"));
            }
            SelectedProgram::Executable(path) => {
                let content = Data::File { path: path.clone(), text: false };
                if is_native_executable(&content) {
                    return Err(refuse("it is compiled, and may not run on another machine"));
                }
                let file = ProgramFile {
                    name: path.file_name().unwrap_or_default().into(),
                    content: read(&content)?.into(),
                    relevance: Relevance::Certain,
                };
                SelectedProgram::Script { file, data_files: Vec::new() }
            }
            other => other.clone(),
        };

        let mut texts: Vec<Vec<u8>> =
            selected.files().iter().map(|file| file.content.to_vec()).collect();
        if let SelectedProgram::Sources(sources) = &selected {
            for (_, content) in sources.included_files() {
                texts.push(read(content)?);
            }
        }
        let mut own_text = String::new();
        let mut has_testlib = false;
        for text in texts.iter().map(|text| String::from_utf8_lossy(text)) {
            if text.contains("#define _TESTLIB_H_") {
                has_testlib = true;
            } else {
                own_text += &text;
                own_text.push('\n');
            }
        }
        has_testlib &= own_text.contains("testlib.h");
        Ok(Self { description, protocol: program.protocol, selected, own_text, has_testlib })
    }

    /// A program that gives a score has to name the file, the function or the exit code for that.
    pub fn may_give_scores(&self) -> bool {
        match self.protocol {
            Protocol::Cms => true,
            Protocol::Icpc => self.has(r#"score\.txt|score_multiplier|["'/]score["'._]"#),
            Protocol::Testlib if self.has_testlib => {
                self.has(r"\b(quitp|_points|POINTS_EXIT_CODE)\b|(exit\s*\(|return)\s*7\b")
            }
            Protocol::Testlib => self.has(r"\b7\b|points|_TESTLIB_H_|testlib\.h"),
        }
    }

    /// In some languages, an exception in a second thread leaves the exit code as it is.
    pub fn may_hide_a_crash(&self) -> bool {
        let aborts = matches!(&self.selected, SelectedProgram::Sources(sources)
            if sources.has_build_scripts || matches!(&*sources.language.id, "c" | "cpp" | "go"));
        !aborts && self.has("[Tt]hread")
    }

    pub fn may_close_stdout(&self) -> bool {
        self.has(r"close\s*\(\s*(1|stdout|STDOUT_FILENO)\b|out\.[Cc]lose\s*\(|exec\s+1?>&-")
    }

    fn has(&self, pattern: &str) -> bool {
        Regex::new(pattern).expect("the patterns are constants").is_match(&self.own_text)
    }
}
