//! Writes `upload.csv`. A file of that name is either from the latest run or absent, and one that
//! `grade` did not write is never lost.

use std::fs;
use std::path::Path;

use super::class::Class;
use super::edited_file::keep_if_edited;
use super::gradebook::Gradebook;
use super::output_folder::{FEEDBACK_ARCHIVE, INDEX, SPREADSHEET, UPLOAD};
use super::roster::Roster;
use super::{gradebook, store};
use crate::judge::Job;
use crate::model::{Context, Diagnostic, Digest, Error, Event, Result};
use crate::storage::write_atomically;

/// This file in the store has the digest of the `upload.csv` that was written last.
const DIGEST_FILE: &str = "upload.digest";

/// Fails if the roster is one of the files in `out` that a run replaces without keeping a copy.
pub fn require_safe_place(roster: &Roster, out: &Path) -> Result<()> {
    let (Ok(path), Ok(out)) = (roster.path().canonicalize(), out.canonicalize()) else {
        return Ok(());
    };
    let replaced = [SPREADSHEET, INDEX, FEEDBACK_ARCHIVE, gradebook::FILE, store::FOLDER];
    if replaced.iter().any(|name| path.starts_with(out.join(name))) {
        let message = format!("the roster {} would be overwritten", roster.path().display());
        return Err(Error::invalid(message).help("move it out of the results folder"));
    }
    Ok(())
}

/// Writes the class's roster with the totals of `book`. If there is nothing to upload, it removes the
/// file of an earlier run, whose grades may no longer be right.
pub fn write_upload(job: &Job, class: &Class, book: &Gradebook, out: &Path) -> Result<()> {
    let warn = |message: String| job.emit(Event::warning(Diagnostic::new(message)));
    let roster = class.roster_to_fill_in();
    let why_none = if class.roster.is_some() {
        "leaves out some of the configuration's problems"
    } else {
        "has no roster"
    };
    if class.roster.is_some() && roster.is_none() {
        warn(format!("{UPLOAD} is not written, because this run {why_none}"));
    }
    let path = out.join(UPLOAD);
    let digest_path = out.join(store::FOLDER).join(DIGEST_FILE);
    let written_digest = fs::read_to_string(&digest_path).ok();
    if roster.is_none() && written_digest.is_none() {
        if path.exists() {
            warn(format!("{} is not from this run, which {why_none}", path.display()));
        }
        return Ok(());
    }
    let upload = roster.map(|roster| roster.upload_csv(book)).transpose()?;

    if path.exists() {
        let is_unedited = |old: &[u8]| {
            written_digest == Some(Digest::of_bytes(old).to_string())
                || upload.as_ref().is_some_and(|upload| upload.content == old)
        };
        if let Some(copy) = keep_if_edited(out, UPLOAD, is_unedited)? {
            warn(format!("{UPLOAD} was not as ojudge wrote it, so it is kept as {copy}"));
        }
        if upload.is_none() {
            fs::remove_file(&path)
                .or_system_error(|| format!("cannot remove {}", path.display()))?;
            warn(format!("removed the {UPLOAD} of an earlier run, because this one {why_none}"));
        }
    }
    let Some(upload) = upload else {
        _ = fs::remove_file(digest_path);
        return Ok(());
    };
    let digest = Digest::of_bytes(&upload.content).to_string();
    write_atomically(&path, &upload.content.into())?;
    write_atomically(&digest_path, &digest.into_bytes().into())?;
    upload.warnings.into_iter().for_each(warn);
    Ok(())
}
