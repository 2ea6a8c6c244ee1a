//! The routes that describe the server.

use axum::extract::State;
use axum::{Extension, Json};
use serde_json::{Value, json};

use super::access::Requester;
use super::catalog::Catalog;
use super::refusal::Reply;
use super::settings::{self, MAX_BATCH_SIZE};
use super::status::Status;
use crate::model::units::{KIB, show_size};
use crate::queue::runs::archive::MAX_UNPACKED_BYTES;
use crate::queue::status;
use crate::sandbox::total_memory;
use crate::server::error::ApiError;
use crate::server::extract::Path;
use crate::server::state::AppState;

/// The release of Judge0 whose API this is. The official client chooses its language ids by it.
const API_VERSION: &str = "1.13.1";
const OUR_NAME: &str = concat!("ojudge ", env!("CARGO_PKG_VERSION"));

pub async fn languages(Extension(catalog): Extension<Catalog>, _: Requester) -> Reply<Json<Value>> {
    let list = catalog.languages().await?;
    let entries =
        list.listed.iter().map(|language| json!({"id": language.id, "name": language.name}));
    Ok(Json(entries.collect()))
}

pub async fn all_languages(
    catalog: Extension<Catalog>,
    requester: Requester,
) -> Reply<Json<Value>> {
    let Json(mut entries) = languages(catalog, requester).await?;
    for entry in entries.as_array_mut().into_iter().flatten() {
        entry["is_archived"] = false.into();
    }
    Ok(Json(entries))
}

pub async fn one_language(
    Extension(catalog): Extension<Catalog>,
    _: Requester,
    Path(id): Path<String>,
) -> Reply<Json<Value>> {
    let list = catalog.languages().await?;
    let Some(language) = id.parse().ok().and_then(|id| list.find(id)) else {
        return Err(ApiError::not_found(format!("language with id {id} doesn't exist")).into());
    };
    let source = language.source.as_ref();
    Ok(Json(json!({
        "id": language.id,
        "name": language.name,
        "is_archived": false,
        "source_file": source.map(|source| source.file_name),
        "compile_cmd": source.map(|source| &source.compile_command),
        "run_cmd": source.map(|source| &source.run_command),
    })))
}

pub async fn statuses(_: Requester) -> Json<Value> {
    Json(Status::all().map(Status::to_json).collect())
}

/// Clients need all four keys to be strings.
pub async fn about(_: Requester) -> Json<Value> {
    Json(json!({"version": API_VERSION, "homepage": "", "source_code": "", "maintainer": OUR_NAME}))
}

pub async fn version(_: Requester) -> &'static str {
    API_VERSION
}

pub async fn isolate(_: Requester) -> String {
    format!("This server does not use isolate. Programs run in the sandbox of {OUR_NAME}.\n")
}

pub async fn license(_: Requester) -> String {
    format!("This server is {OUR_NAME}. It offers the API of Judge0, and has none of its code.\n")
}

/// It describes the server's machine, which need not be one that runs programs.
pub async fn system_info(_: Requester) -> Json<Value> {
    Json(json!({
        "Architecture": std::env::consts::ARCH,
        "CPU(s)": num_cpus::get().to_string(),
        "Mem": show_size(total_memory()),
    }))
}

/// A worker of Judge0 runs one job at a time, so each of our slots counts as one worker.
pub async fn workers(State(state): State<AppState>, _: Requester) -> Reply<Json<Value>> {
    let queue = status::read(&state.database).await?;
    let (mut available, mut working, mut paused) = (0, 0, 0);
    for worker in &queue.workers {
        let running = worker.running.min(worker.slots);
        available += worker.slots;
        working += running;
        if worker.paused.is_some() {
            paused += worker.slots - running;
        }
    }
    Ok(Json(json!([{
        "queue": API_VERSION,
        "size": queue.queued,
        "available": available,
        "idle": available - working - paused,
        "working": working,
        "paused": paused,
        // A job that fails is tried again, and in the end has the status Internal Error.
        "failed": 0,
    }])))
}

pub async fn config_info(State(state): State<AppState>, _: Requester) -> Json<Value> {
    let mut config = json!({
        "maintenance_mode": false,
        "enable_wait_result": true,
        "enable_compiler_options": true,
        "allowed_languages_for_compile_options": [],
        "enable_command_line_arguments": true,
        "enable_submission_delete": true,
        "enable_callbacks": false,
        "callbacks_max_tries": 0,
        "callbacks_timeout": 0.0,
        "enable_additional_files": true,
        "max_extract_size": MAX_UNPACKED_BYTES / KIB,
        "max_queue_size": state.limits.backlog,
        "enable_batched_submissions": true,
        "max_submission_batch_size": MAX_BATCH_SIZE.min(state.limits.backlog),
        "enable_per_process_and_thread_time_limit": false,
        "allow_enable_per_process_and_thread_time_limit": true,
        "enable_per_process_and_thread_memory_limit": false,
        "allow_enable_per_process_and_thread_memory_limit": true,
        "redirect_stderr_to_stdout": false,
        "enable_network": false,
        "allow_enable_network": false,
        "submission_cache_duration": 0.0,
        "use_docs_as_homepage": false,
    });
    for range in [settings::CPU_TIME_LIMIT, settings::CPU_EXTRA_TIME, settings::WALL_TIME_LIMIT] {
        config[range.name] = range.default.into();
        config[format!("max_{}", range.name)] = range.max.into();
    }
    for range in [
        settings::MEMORY_LIMIT,
        settings::STACK_LIMIT,
        settings::MAX_PROCESSES,
        settings::MAX_FILE_SIZE,
        settings::NUMBER_OF_RUNS,
    ] {
        config[range.name] = (range.default as u32).into();
        config[format!("max_{}", range.name)] = (range.max as u32).into();
    }
    Json(config)
}
