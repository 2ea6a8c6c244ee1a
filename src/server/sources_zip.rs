//! Packs the sources that count in a contest into a zip that `grade` reads.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Read, Seek, Write};
use std::path::Path;

use axum::body::Body;
use futures_util::stream;
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::contests::{CountedSubmission, CountedSubmissions, StoredContest};
use super::state::AppState;
use super::submissions::parse_files;
use super::time::Timestamp;
use crate::language::Language;
use crate::model::{Context, Error, Result};
use crate::queue::blobs;
use crate::storage::is_junk_name;
use crate::workflow::grade::{participant_folder, submission_folder};

const CHUNK_BYTES: u64 = 64 * 1024;

/// Returns the zip and its size. It is packed on disk first, so a failure gives an error and never a
/// zip that lacks some sources.
pub async fn sources_zip(state: &AppState, contest: StoredContest) -> Result<(Body, u64)> {
    let submissions = CountedSubmissions::new(&state.database, contest).await?;
    let state = state.clone();
    let packing = spawn_blocking(move || pack(&state, submissions));
    let file = packing.await.or_system_error(cannot_pack)??;
    let size = file.metadata().or_system_error(cannot_pack)?.len();
    let chunks = stream::try_unfold(file, |file| async {
        let read = move || {
            let mut chunk = Vec::new();
            (&file).take(CHUNK_BYTES).read_to_end(&mut chunk)?;
            std::io::Result::Ok((!chunk.is_empty()).then_some((chunk, file)))
        };
        spawn_blocking(read).await?
    });
    Ok((Body::from_stream(chunks), size))
}

/// It blocks.
fn pack(state: &AppState, mut submissions: CountedSubmissions) -> Result<File> {
    let file = tempfile::tempfile().or_system_error(cannot_pack)?;
    let mut zip = ZipWriter::new(BufWriter::new(file));
    let mut folders = HashMap::new();
    for participant in &submissions.participants {
        let folder = participant_folder(&participant.name, participant.user_id);
        zip.add_directory(&folder, SimpleFileOptions::default()).or_system_error(cannot_pack)?;
        folders.insert(participant.user_id, folder);
    }
    while let Some(batch) = Handle::current().block_on(submissions.next_batch())? {
        state.problems.job.cancellation().check()?;
        for submission in batch {
            add_submission(state, &mut zip, &folders[&submission.user_id], &submission)?;
        }
    }
    let packed = zip.finish().or_system_error(cannot_pack)?;
    let mut file = packed.into_inner().or_system_error(cannot_pack)?;
    file.rewind().or_system_error(cannot_pack)?;
    Ok(file)
}

fn add_submission(
    state: &AppState,
    zip: &mut ZipWriter<BufWriter<File>>,
    participant_folder: &str,
    submission: &CountedSubmission,
) -> Result<()> {
    let CountedSubmission { id, problem, language, .. } = submission;
    let time = Timestamp(submission.submitted_at).in_utc();
    let time = time.ok_or_else(|| Error::system(format!("submission {id} has no valid time")))?;
    let folder = submission_folder(time, *id, language);
    let mut files = parse_files(&submission.files)?;
    if let [only] = &mut files[..]
        && let Ok(language) = state.problems.job.languages()?.named(language)
    {
        only.name = name_of_single_source(&only.name, language);
    }
    for file in files {
        let content = Handle::current().block_on(blobs::get(&state.database, file.digest))?;
        let path = format!("{participant_folder}/{problem}/{folder}/{}", file.name);
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(path, options).or_system_error(cannot_pack)?;
        zip.write_all(&content).or_system_error(cannot_pack)?;
    }
    Ok(())
}

/// The server judges a single file whatever it is called, while `grade` needs it to look like a source.
fn name_of_single_source(path: &str, language: &Language) -> String {
    let name = path.rsplit('/').next().unwrap_or_default();
    let name = if is_junk_name(name) { "main" } else { name };
    match language.source_extensions().first() {
        Some(extension) if !language.is_source(Path::new(name)) => format!("{name}.{extension}"),
        _ => name.to_owned(),
    }
}

fn cannot_pack() -> &'static str {
    "cannot pack the sources"
}
