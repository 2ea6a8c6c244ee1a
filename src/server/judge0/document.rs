//! Describes a submission in JSON, with the fields that a request asks for.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::encoding::{decimal, to_base64};
use super::status::termination;
use super::store::Submission;
use crate::model::units::KIB;
use crate::queue::Outcome;
use crate::queue::runs::{Bytes, RunProgram, RunTask};
use crate::server::error::{ApiError, ApiResult};
use crate::server::time::Timestamp;

/// The official client fails on a field that is not among these.
const ALL_FIELDS: &str = "source_code language_id stdin expected_output stdout status_id \
    created_at finished_at time memory stderr token number_of_runs cpu_time_limit cpu_extra_time \
    wall_time_limit memory_limit stack_limit max_processes_and_or_threads \
    enable_per_process_and_thread_time_limit enable_per_process_and_thread_memory_limit \
    max_file_size compile_output exit_code exit_signal message wall_time compiler_options \
    command_line_arguments redirect_stderr_to_stdout callback_url additional_files enable_network \
    status language";
const DEFAULT_FIELDS: &str = "stdout time memory stderr token compile_output message status";
/// The task has to be read to show any of these fields.
const FILE_FIELDS: [&str; 4] = ["source_code", "stdin", "expected_output", "additional_files"];
const MAX_NAMED_INVALID_FIELDS: usize = 100;

pub fn is_field(name: &str) -> bool {
    static FIELDS: LazyLock<HashSet<&str>> = LazyLock::new(|| ALL_FIELDS.split(' ').collect());
    FIELDS.contains(name)
}

/// A field that was asked for holds bytes that are not UTF-8, and base64 was not asked for.
pub struct NotUtf8;

/// Which fields to give, and in which encoding.
#[derive(Clone)]
pub struct View {
    fields: Vec<&'static str>,
    is_base64: bool,
}

impl View {
    /// `requested` is a list with commas, in which `*` stands for all fields.
    pub fn new(requested: &str, is_base64: bool) -> ApiResult<Self> {
        let has_names = requested.contains(|character| character != ',');
        let requested = if has_names { requested.split(',') } else { DEFAULT_FIELDS.split(' ') };
        let mut names = HashSet::new();
        let mut invalid = Vec::new();
        for name in requested.filter(|name| !name.is_empty()) {
            if name == "*" || is_field(name) {
                names.insert(name);
            } else if invalid.len() < MAX_NAMED_INVALID_FIELDS {
                invalid.push(name);
            }
        }
        if !invalid.is_empty() {
            return Err(ApiError::bad_request(format!("invalid fields: [{}]", invalid.join(", "))));
        }
        let is_wanted = |field: &&str| names.contains(field) || names.contains("*");
        Ok(Self { fields: ALL_FIELDS.split(' ').filter(is_wanted).collect(), is_base64 })
    }

    pub fn needs_task(&self) -> bool {
        self.fields.iter().any(|field| FILE_FIELDS.contains(field))
    }

    pub fn is_base64(&self) -> bool {
        self.is_base64
    }

    pub fn describe(&self, submission: &Submission) -> Result<Value, NotUtf8> {
        let mut plain = plain_fields(submission);
        let mut document = Map::new();
        for &field in &self.fields {
            let value = match bytes_of(submission, field) {
                Some(bytes) if self.is_base64 || field == "additional_files" => {
                    to_base64(bytes).into()
                }
                Some(bytes) => str::from_utf8(bytes).map_err(|_| NotUtf8)?.into(),
                None => plain[field].take(),
            };
            document.insert(field.into(), value);
        }
        Ok(document.into())
    }
}

/// Returns the value of a field that may be given in base64, unless it is null.
fn bytes_of<'a>(submission: &'a Submission, field: &str) -> Option<&'a [u8]> {
    if FILE_FIELDS.contains(&field) {
        return file_of(submission.task.as_ref()?, field).map(|file| &file.0[..]);
    }
    let output: &[u8] = match (submission.outcome.as_ref()?, field) {
        (Outcome::Run(report), "stdout") => &report.stdout.0,
        (Outcome::Run(report), "stderr") => &report.stderr.0,
        (Outcome::Run(report), "compile_output") => report.compile_output.as_bytes(),
        (Outcome::Run(report), "message") => report.message.as_bytes(),
        (Outcome::Failed { cause }, "message") => cause.as_bytes(),
        _ => return None,
    };
    Some(output).filter(|output| !output.is_empty())
}

fn file_of<'a>(task: &'a RunTask, field: &str) -> Option<&'a Bytes> {
    match (field, &task.program) {
        ("source_code", RunProgram::Source { content, .. }) => Some(content),
        ("stdin", _) => task.stdin.as_ref(),
        ("expected_output", _) => task.expected_output.as_ref(),
        ("additional_files", _) => task.archive.as_ref(),
        _ => None,
    }
}

/// Returns the fields that are never given in base64.
fn plain_fields(submission: &Submission) -> Value {
    let settings = &submission.settings;
    let report = match &submission.outcome {
        Some(Outcome::Run(report)) => Some(report),
        _ => None,
    };
    let usage = report.and_then(|report| report.usage);
    let (exit_code, exit_signal) = report.map(termination).unwrap_or_default();
    let seconds = |milliseconds: u64| decimal(milliseconds as f64 / 1000.0);
    json!({
        "token": submission.token,
        "language_id": submission.language_id,
        "language": {"id": submission.language_id, "name": submission.language_name},
        "status_id": submission.status.0,
        "status": submission.status.to_json(),
        "created_at": Timestamp(submission.created_at),
        "finished_at": submission.finished_at.map(Timestamp),
        "time": usage.map(|usage| seconds(usage.cpu_ms)),
        "wall_time": usage.map(|usage| seconds(usage.wall_ms)),
        "memory": usage.map(|usage| usage.memory_bytes.div_ceil(KIB)),
        "exit_code": exit_code,
        "exit_signal": exit_signal,
        "number_of_runs": settings.number_of_runs,
        "cpu_time_limit": decimal(settings.cpu_time_limit),
        "cpu_extra_time": decimal(settings.cpu_extra_time),
        "wall_time_limit": decimal(settings.wall_time_limit),
        "memory_limit": settings.memory_limit,
        "stack_limit": settings.stack_limit,
        "max_processes_and_or_threads": settings.max_processes_and_or_threads,
        "enable_per_process_and_thread_time_limit":
            settings.enable_per_process_and_thread_time_limit,
        "enable_per_process_and_thread_memory_limit":
            settings.enable_per_process_and_thread_memory_limit,
        "max_file_size": settings.max_file_size,
        "compiler_options": settings.compiler_options,
        "command_line_arguments": settings.command_line_arguments,
        "redirect_stderr_to_stdout": settings.redirect_stderr_to_stdout,
        "enable_network": false,
    })
}
