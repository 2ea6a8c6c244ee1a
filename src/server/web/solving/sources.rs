//! Reads the files of a submission, to show them, to edit them and to download them.

use std::io::Read;

use axum::extract::State;
use axum::response::Response;

use crate::model::decode_text;
use crate::queue::blobs;
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Path;
use crate::server::request_context::RequestContext;
use crate::server::state::AppState;
use crate::server::submissions::{Row, find_visible, parse_files};
use crate::server::web::reply::download;
use crate::server::web::visitor::SignedIn;

/// Returns the name and the content of each file, and counts them against the memory for replies.
pub async fn read_files(
    state: &AppState,
    context: &RequestContext,
    row: &Row,
) -> ApiResult<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    let mut size = row.outcome_size();
    for file in parse_files(&row.files)? {
        let content = blobs::get(&state.database, file.digest).await?;
        size += content.len() as u64;
        state.throttle.reserve_reply(context, size)?;
        files.push((file.name, content));
    }
    Ok(files)
}

/// Returns the text of the only file, unless the editor would change it by holding it.
pub fn editable_text(files: &[(String, Vec<u8>)]) -> Option<String> {
    let [(_, content)] = files else { return None };
    let mut text = String::new();
    decode_text(&content[..]).ok()?.read_to_string(&mut text).ok()?;
    (!text.contains('\0')).then_some(text)
}

/// `index` counts the files from 0, in the order in which they were sent.
pub async fn download_file(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path((id, index)): Path<(i64, usize)>,
) -> ApiResult<Response> {
    let row = find_visible(&state, &visitor.context, &visitor.user, id).await?;
    let file = read_files(&state, &visitor.context, &row).await?.into_iter().nth(index);
    let (path, content) = file.ok_or_else(|| ApiError::not_found("there is no such file"))?;
    let name = path.rsplit('/').next().unwrap_or(&path);
    Ok(download(name, "application/octet-stream", content))
}
