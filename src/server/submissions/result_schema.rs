//! The fields of a result, for the OpenAPI document and for `ojudge submit` to read. The server
//! writes results with `src/report/json.rs`, and a test checks that the two agree.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::Verdict;

/// A verdict's code, such as `AC`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct VerdictCode(pub Verdict);

impl utoipa::PartialSchema for VerdictCode {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let text = utoipa::openapi::ObjectBuilder::new().schema_type(utoipa::openapi::Type::String);
        text.enum_values(Some(Verdict::codes())).into()
    }
}

impl ToSchema for VerdictCode {}

/// The document of `ojudge run --json`, without what the caller may not see.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct ResultDocument {
    pub format: u32,
    pub problem: String,
    /// The name of the program.
    pub submission: String,
    #[schema(required)]
    pub language: Option<String>,
    pub verdict: VerdictCode,
    /// It is null after a judge error, and if only the samples were run.
    #[schema(required)]
    pub score: Option<f64>,
    #[schema(required)]
    pub max_score: Option<f64>,
    /// The limits and the sandbox are null if the judging failed as a whole.
    #[schema(required)]
    pub time_limit_ms: Option<f64>,
    #[schema(required)]
    pub sandbox: Option<String>,
    /// The cause of a judge error that is not about one test. A contestant gets a fixed notice.
    #[schema(required)]
    pub grader_fault: Option<String>,
    pub compile_log: String,
    pub groups: Vec<GroupDocument>,
    pub tests: Vec<TestDocument>,
    /// It is always null.
    #[schema(required)]
    pub saved_output: Option<String>,
    /// It is always empty.
    pub warnings: Vec<String>,
    #[schema(required)]
    pub memory_limit_kib: Option<u64>,
    /// The version of the problem that the submission was judged on.
    pub problem_version: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct GroupDocument {
    pub name: String,
    pub verdict: VerdictCode,
    pub score: f64,
    #[schema(required)]
    pub max_score: Option<f64>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct TestDocument {
    /// For a contestant, a hidden test is called `hidden test N`.
    pub name: String,
    pub verdict: VerdictCode,
    /// The fraction of the test's points that was earned.
    pub score: f64,
    #[schema(required)]
    pub cpu_ms: Option<f64>,
    #[schema(required)]
    pub wall_ms: Option<f64>,
    #[schema(required)]
    pub memory_kib: Option<u64>,
    #[schema(required)]
    pub exit_code: Option<i32>,
    #[schema(required)]
    pub signal: Option<i32>,
    pub message: String,
    /// The time of the reference, if it was run to get the answer.
    #[schema(nullable = false)]
    pub reference_cpu_ms: Option<f64>,
    /// The time of the first run, if the test was run again with the machine to itself.
    #[schema(nullable = false)]
    pub first_try_cpu_ms: Option<f64>,
    /// The setter's advice on a failed test.
    #[schema(nullable = false)]
    pub hint: Option<String>,
    /// It is present with `details=true`, for a failed test that the caller may see in full.
    #[schema(nullable = false)]
    pub details: Option<DetailsDocument>,
}

/// What explains a failed test. Control characters are written as escapes.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct DetailsDocument {
    /// The first lines of the input.
    pub input: ExcerptDocument,
    /// The lines around the first difference.
    pub diff: Vec<DiffLine>,
    pub notes: Vec<String>,
    /// The last lines of stderr.
    pub stderr: ExcerptDocument,
    /// The last lines of the conversation with an interactor.
    #[schema(required)]
    pub transcript: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ExcerptDocument {
    pub lines: Vec<String>,
    /// Whether these are all the lines.
    pub complete: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct DiffLine {
    pub side: DiffLineSide,
    pub line: u64,
    pub text: String,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DiffLineSide {
    Both,
    Answer,
    Output,
}
