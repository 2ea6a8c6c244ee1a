//! Packs the students' pages into `feedback.zip`, under the names that the learning platform wants.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::gradebook::{Gradebook, Row};
use super::listing::warning_with_names;
use super::output_folder::FEEDBACK_ARCHIVE;
use crate::judge::Job;
use crate::model::{Context, Data, Diagnostic, Event, Result};
use crate::storage::write_atomically;

/// Writes the archive in `out`. `pages` is the folder that has a page for each row of `book`.
pub fn write_feedback_archive(job: &Job, book: &Gradebook, pages: &Path, out: &Path) -> Result<()> {
    // A platform takes only its own names. Without one, the pages keep the names that they have.
    let is_for_platform = book.rows.iter().any(|row| !row.feedback_names.is_empty());
    let path = out.join(FEEDBACK_ARCHIVE);
    let cannot_pack = || format!("cannot pack {}", path.display());
    // It is packed on disk, so that memory does not grow with the class.
    let file = tempfile::tempfile_in(out).or_system_error(cannot_pack)?;
    let mut archive = ZipWriter::new(BufWriter::new(file));
    let mut taken = HashSet::new();
    let mut left_out = Vec::new();
    for row in &book.rows {
        let names =
            if is_for_platform { &row.feedback_names[..] } else { std::slice::from_ref(&row.page) };
        let names: Vec<&String> = names.iter().filter(|name| taken.insert(*name)).collect();
        if names.is_empty() && has_program(row) {
            left_out.push(row.contestant.clone());
        }
        let page = pages.join(&row.page);
        for name in names {
            add_page(&mut archive, name, &page)
                .or_system_error(|| format!("cannot pack {}", page.display()))?;
        }
    }
    let packed = archive.finish().or_system_error(cannot_pack)?;
    let packed = packed.into_inner().or_system_error(cannot_pack)?;
    write_atomically(&path, &Data::Spooled(packed.into()))?;

    let what = "feedback.zip lacks the pages of those who did not hand in through the platform";
    if let Some(warning) = warning_with_names(what, &left_out) {
        job.emit(Event::warning(Diagnostic::new(warning)));
    }
    Ok(())
}

fn has_program(row: &Row) -> bool {
    row.cells.iter().any(|cell| cell.file.is_some())
}

fn add_page(archive: &mut ZipWriter<BufWriter<File>>, name: &str, page: &Path) -> io::Result<()> {
    // The archive is made again by every run, so speed matters more than size.
    archive.start_file(name, SimpleFileOptions::default().compression_level(Some(1)))?;
    io::copy(&mut File::open(page)?, archive).map(drop)
}
