//! Writes each received problem into a new folder. Nothing that exists is ever replaced.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::folder_name::folder_name;
use super::problem_file::{ProblemFile, first_line};
use super::task::Task;
use super::templates::Templates;
use crate::model::{Context, Limits, Result, printable, truncated};
use crate::storage::{create_file, write_new};

const PROBLEM_FILE: &str = "problem.yaml";

/// The folder that problems are received into.
pub struct Inbox {
    /// It is empty for the current folder, so that the paths below it are short.
    folder: PathBuf,
    templates: Templates,
    /// How many problems of each batch have arrived, by the batch's id.
    batch_counts: HashMap<String, usize>,
}

/// A problem that is now in a folder.
pub struct Received {
    pub folder: PathBuf,
    /// The copy of the user's template.
    pub source: Option<PathBuf>,
    /// It is false if the same problem had been received before.
    pub is_new: bool,
    pub is_interactive: bool,
    pub sample_count: usize,
    pub limits: Limits,
    /// The problem's number in its contest and the size of that contest, if it came with others.
    pub position: Option<(usize, usize)>,
    /// What the user should know about the problem.
    pub notes: Vec<String>,
}

impl Inbox {
    /// Fails at once if `folder` cannot be written, and not when the contest has started.
    pub fn open(folder: &Path, templates: Templates) -> Result<Self> {
        fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempfile_in(folder))
            .or_invalid(|| format!("cannot write in {}", folder.display()))?;
        let folder = if folder == Path::new(".") { PathBuf::new() } else { folder.to_owned() };
        Ok(Self { folder, templates, batch_counts: HashMap::new() })
    }

    pub(super) fn store(&mut self, task: &Task) -> Result<Received> {
        let position = self.count_in_batch(task);
        let mut notes = Vec::new();
        let limits = task.limits(&mut notes);
        let files = task.named_files(&mut notes);
        let problem_file = ProblemFile::new(task, &limits, &files, &notes);

        let (folder, is_new) = self.write(task, &problem_file).map_err(|error| {
            error.about(format!("`{}` was not saved", printable(truncated(&task.name, 60))))
        })?;
        let name = folder_name(&task.name);
        if is_new && !folder.ends_with(&name) {
            notes.push(format!("{name} exists and holds something else, so it was left as it is"));
        }
        notes.extend(advice(task).map(String::from));
        if !is_new {
            notes.clear();
        }
        Ok(Received {
            source: self.templates.copy_into(&folder, &mut notes),
            folder,
            is_new,
            is_interactive: task.is_interactive(),
            sample_count: task.tests.len(),
            limits,
            position,
            notes,
        })
    }

    fn count_in_batch(&mut self, task: &Task) -> Option<(usize, usize)> {
        let batch = task.batch.as_ref().filter(|batch| batch.size > 1)?;
        let count = self.batch_counts.entry(batch.id.clone()).or_default();
        *count += 1;
        Some((*count, batch.size)).filter(|(number, size)| number <= size)
    }

    /// Returns the folder that has the problem, and whether it was written now.
    fn write(&self, task: &Task, problem_file: &ProblemFile) -> Result<(PathBuf, bool)> {
        let root = Path::new(".").join(&self.folder);
        let cannot_write = || format!("cannot write in {}", root.display());
        fs::create_dir_all(&root).or_system_error(cannot_write)?;
        // Another `ojudge listen` gets the same problem at the same moment, on its own port. Where
        // there are no locks, the worst result is a second folder.
        let lock = File::open(&root).or_system_error(cannot_write)?;
        _ = lock.lock();

        let (name, first_line) = (folder_name(&task.name), first_line(task));
        let mut folder = self.folder.join(&name);
        let mut number = 1;
        // This fails for anything that has the name, even for a link that leads nowhere.
        while let Err(error) = fs::create_dir(&folder) {
            if error.kind() != ErrorKind::AlreadyExists {
                return Err(error).or_system_error(cannot_write);
            }
            if has_problem(&folder, &first_line) {
                return Ok((folder, false));
            }
            number += 1;
            folder = self.folder.join(format!("{name}-{number}"));
        }
        fill(&folder, problem_file).inspect_err(|_| _ = fs::remove_dir_all(&folder))?;
        Ok((folder, true))
    }
}

/// `problem.yaml` is written last, so a folder that has it is complete.
fn fill(folder: &Path, problem_file: &ProblemFile) -> Result<()> {
    for (name, text) in &problem_file.sample_files {
        let path = folder.join(name);
        create_file(&path, &(*text).into())
            .or_system_error(|| format!("cannot write {}", path.display()))?;
    }
    write_new(&folder.join(PROBLEM_FILE), &problem_file.yaml.as_str().into())
}

/// Returns whether `folder` is not a link, and has a problem file that starts with `first_line`.
fn has_problem(folder: &Path, first_line: &str) -> bool {
    let path = folder.join(PROBLEM_FILE);
    // An editor may have changed the line ends.
    let expected = first_line.trim_end().as_bytes();
    let mut start = vec![0; expected.len()];
    !folder.is_symlink()
        && path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == expected
}

/// Returns what the user has to do before the verdicts on this problem can be trusted.
fn advice(task: &Task) -> Option<&'static str> {
    if task.is_interactive() {
        Some(
            "the problem is interactive; write an interactor, or play the judge with `ojudge exec`",
        )
    } else if task.tests.is_empty() {
        Some("the extension found no samples; add tests to problem.yaml for `ojudge run`")
    } else if task.tests.iter().any(|sample| has_decimal_number(&sample.output)) {
        Some("the answers have decimals; if a tolerance applies, set `checker` in problem.yaml")
    } else {
        None
    }
}

fn has_decimal_number(text: &str) -> bool {
    text.split_ascii_whitespace().any(|token| token.contains('.') && token.parse::<f64>().is_ok())
}
