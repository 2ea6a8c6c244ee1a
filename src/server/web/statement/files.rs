//! Serves a statement's images, its PDF file and its attachments, to those who may see the problem.

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use serde::Deserialize;

use super::cache::Cache;
use crate::model::units::MIB;
use crate::problem::statement::media_type;
use crate::queue::blobs;
use crate::queue::problems::{StoredStatement, find_revision};
use crate::server::contests::find_problem;
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Path;
use crate::server::state::AppState;
use crate::server::web::reply::download;
use crate::server::web::visitor::SignedIn;

/// An SVG file that is opened by itself can run no script, and can load nothing.
const FILE_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; \
    font-src data:; frame-ancestors 'none'";
/// Browsers do not start their PDF viewer in a sandbox.
const PDF_POLICY: &str =
    "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";

/// All who download a file at the same time share one copy of it.
static CONTENTS: Cache<Bytes> = Cache::new(64 * MIB as usize, Bytes::len);

#[derive(Deserialize)]
struct FileAddress {
    contest: Option<String>,
    problem: String,
    name: String,
}

pub fn routes() -> Router<AppState> {
    Router::new()
        .route("/problems/{problem}/files/{*name}", get(show_file))
        .route("/contests/{contest}/problems/{problem}/files/{*name}", get(show_file))
}

async fn show_file(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path(FileAddress { contest, problem, name }): Path<FileAddress>,
    request_headers: HeaderMap,
) -> ApiResult<Response> {
    let database = &state.database;
    let problem = find_problem(database, &visitor.user, contest.as_deref(), &problem).await?;
    let revision = find_revision(database, &problem.id).await?;
    let statement = StoredStatement::find(database, revision.and_then(|it| it.statement)).await?;
    let digest = statement.files.get(&name).copied();
    let digest = digest.ok_or_else(|| ApiError::not_found("the problem has no such file"))?;

    let media_type = media_type(&name);
    let policy = if media_type == Some("application/pdf") { PDF_POLICY } else { FILE_POLICY };
    let tag = format!("\"{digest}\"");
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy),
        // A browser has to ask each time, since the file may be corrected or the visitor signed out.
        (header::CACHE_CONTROL, "private, no-cache"),
        (header::ETAG, &tag),
    ];
    if request_headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag) {
        return Ok((StatusCode::NOT_MODIFIED, headers).into_response());
    }
    let read = async { Ok(blobs::get(database, digest).await?.into()) };
    let content = CONTENTS.get(digest, read).await?;
    let file = match media_type {
        Some(media_type) => ([(header::CONTENT_TYPE, media_type)], content).into_response(),
        None => {
            let file_name = name.rsplit('/').next().unwrap_or_default();
            download(file_name, "application/octet-stream", content)
        }
    };
    Ok((headers, file).into_response())
}
