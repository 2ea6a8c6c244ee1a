//! Reads the grading configuration, which holds the teacher's decisions so that they last from one
//! download to the next.

mod file;
mod late;

use std::path::{Path, PathBuf};

use super::download::parse_layout;
use crate::model::{Result, Span};
use crate::yaml::{Document, Node, ScalarOrMap};
pub use file::Attempts;
use file::{ConfigFile, LateEntry, ProblemEntry};
pub use late::{LateRule, Lateness, Timing};

const FORMAT_VERSION: u32 = 1;

/// The default is for a run without a configuration file. Paths are relative to the current folder.
#[derive(Default)]
pub struct GradingConfig {
    /// The path of the file itself.
    pub path: Option<PathBuf>,
    pub problems: Vec<ConfiguredProblem>,
    pub submissions: Option<Placed<PathBuf>>,
    pub out: Option<PathBuf>,
    pub layout: Option<String>,
    pub roster: Option<Placed<PathBuf>>,
    /// The heading of the roster's column that gets the totals.
    pub column: Option<Placed<String>>,
    pub attempts: Attempts,
    pub late: Option<LateRule>,
    pub corrections: Vec<Correction>,
}

/// A value, and where it is written.
#[derive(Clone)]
pub struct Placed<T> {
    pub value: T,
    pub place: Span,
}

pub struct ConfiguredProblem {
    /// A path from the folder of the configuration, or an id.
    pub name: Placed<String>,
    /// The maximum that the problem's scores are scaled to.
    pub points: Option<Placed<f64>>,
}

/// An entry of `matches` or of `overrides`.
pub struct Correction {
    /// The id or the name of a student.
    pub student: Placed<String>,
    pub problem: Placed<String>,
    pub change: Change,
}

pub enum Change {
    /// This file is the program to grade.
    Match {
        file: Placed<String>,
    },
    Override {
        score: Placed<f64>,
        comment: Option<String>,
    },
}

impl GradingConfig {
    pub fn read(path: &Path) -> Result<Self> {
        let document = &Document::read(path)?;
        let root = &document.root;
        if !root.is_map() {
            return Err(document
                .invalid(root, "this is not a grading configuration: it has no keys")
                .help(
                    "start with `problems: [sum]`, `submissions: download.zip` and `out: results`",
                ));
        }
        document.require_format(FORMAT_VERSION)?;
        let file: ConfigFile = document.deserialize()?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let path_at = |key: &str, value: Option<PathBuf>| {
            value.map(|value| placed(document, root.key(key), folder.join(value)))
        };
        let layout = file.layout.as_deref().map(parse_layout).transpose();
        let problems = file.problems.into_iter().flat_map(|problems| problems.0).enumerate();
        let problems = problems
            .map(|(index, entry)| read_problem(document, root.key("problems").item(index), entry));
        let mut config = Self {
            path: Some(path.into()),
            problems: problems.collect::<Result<_>>()?,
            submissions: path_at("submissions", file.submissions),
            out: file.out.map(|out| folder.join(out)),
            layout: layout.map_err(|message| document.invalid(root.key("layout"), message))?,
            roster: path_at("roster", file.roster),
            column: file.column.map(|column| placed(document, root.key("column"), column)),
            attempts: file.attempts.unwrap_or_default().0,
            late: file.late.map(|entry| read_late_rule(document, entry)).transpose()?,
            corrections: Vec::new(),
        };
        for (index, entry) in file.matches.into_iter().flatten().enumerate() {
            let node = root.key("matches").item(index);
            let change = Change::Match { file: verbatim(document, node, "file", entry.file)? };
            config.add_correction(document, node, entry.student, entry.problem, change)?;
        }
        for (index, entry) in file.overrides.into_iter().flatten().enumerate() {
            let node = root.key("overrides").item(index);
            let comment = entry.comment.map(|text| verbatim(document, node, "comment", text));
            let change = Change::Override {
                score: placed(document, node.key("score"), entry.score.0),
                comment: comment.transpose()?.map(|comment| comment.value.trim().to_owned()),
            };
            config.add_correction(document, node, entry.student, entry.problem, change)?;
        }
        Ok(config)
    }

    fn add_correction(
        &mut self,
        document: &Document,
        node: &Node,
        student: String,
        problem: String,
        change: Change,
    ) -> Result<()> {
        let student = verbatim(document, node, "student", student)?;
        let problem = placed(document, node.key("problem"), problem);
        self.corrections.push(Correction { student, problem, change });
        Ok(())
    }
}

fn placed<T>(document: &Document, node: &Node, value: T) -> Placed<T> {
    Placed { value, place: document.span_of(node) }
}

/// Returns the text under `key`, after checking that YAML has read it as it was typed.
fn verbatim(document: &Document, node: &Node, key: &str, text: String) -> Result<Placed<String>> {
    if let Some(value) = node.get(key) {
        document.require_verbatim(value).map_err(|error| error.help("put the text in quotes"))?;
    }
    Ok(placed(document, node.key(key), text))
}

fn read_problem(
    document: &Document,
    node: &Node,
    entry: ScalarOrMap<ProblemEntry>,
) -> Result<ConfiguredProblem> {
    let (name, points) = match entry {
        ScalarOrMap::Scalar(name) => (name, None),
        ScalarOrMap::Map(entry) => (entry.problem, entry.points),
    };
    if name.trim().is_empty() {
        return Err(document.invalid(node, "the name of the problem is empty"));
    }
    Ok(ConfiguredProblem {
        name: placed(document, node.key("problem"), name),
        points: points.map(|points| placed(document, node.key("points"), points.0)),
    })
}

fn read_late_rule(document: &Document, entry: LateEntry) -> Result<LateRule> {
    let node = document.root.key("late");
    if entry.per.is_some() && entry.after.is_none() {
        return Err(document
            .invalid(node.key("per"), "`per` needs a deadline to count from")
            .help("add one, such as `after: 2026-03-01 23:59`"));
    }
    Ok(LateRule {
        penalty: entry.penalty.0,
        after: entry.after.map(|after| after.0),
        per: entry.per.map(|per| per.0),
        place: document.span_of(node.key("after")),
    })
}
