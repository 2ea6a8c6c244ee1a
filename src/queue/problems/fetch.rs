//! Copies a version's files from the database into an entry of the cache.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use super::manifest::{Manifest, StoredChecker, StoredProgram, StoredSources};
use super::rebuild::{content_path, program_folder};
use crate::model::{Context, Data, Digest, Error, Result};
use crate::queue::blobs::Transfer;
use crate::storage::{Cache, CacheArea, CacheEntry, create_file};

const KEY_PREFIX: &str = "version-";
/// A smaller content is fetched more quickly than it is looked for among other versions.
const WORTH_COPYING: u64 = 1 << 16;

/// Returns the entry that has the files of `version`, fetching them if there is none.
pub fn fetch(
    cache: &Cache,
    transfer: Transfer,
    version: Digest,
    manifest: &Manifest,
) -> Result<CacheEntry> {
    cache.store(CacheArea::Problems, &format!("{KEY_PREFIX}{version}"), |entry| {
        tracing::info!(problem = manifest.id, %version, "fetching a problem");
        let other_versions = cache.paths_of_entries(CacheArea::Problems, KEY_PREFIX)?;
        let mut missing = BTreeMap::new();
        for (&digest, &size) in &manifest.sizes {
            transfer.cancellation.check()?;
            if size < WORTH_COPYING || !copy_from_any(&other_versions, digest, entry) {
                missing.insert(digest, size);
            }
        }
        transfer.download(&missing, |digest| {
            let path = content_path(entry, digest);
            fs::create_dir_all(path.parent().unwrap_or(entry))?;
            File::create(path)
        })?;
        programs(manifest).into_iter().try_for_each(|sources| write_program(entry, sources))
    })
}

/// A changed problem shares most of its tests with its earlier version. That entry is not locked
/// and may be damaged, so the copy is checked.
fn copy_from_any(other_entries: &[PathBuf], digest: Digest, entry: &Path) -> bool {
    let raw = |entry: &Path| Data::File { path: content_path(entry, digest), text: false };
    let mut holders = other_entries.iter().filter(|other| content_path(other, digest).exists());
    holders.any(|other| {
        create_file(&content_path(entry, digest), &raw(other)).is_ok()
            && raw(entry).digest().is_ok_and(|found| found == digest)
    })
}

fn programs(manifest: &Manifest) -> Vec<&StoredSources> {
    let mut programs: Vec<&StoredProgram> = Vec::new();
    programs.extend(manifest.reference.iter().chain(&manifest.grader));
    programs.extend(manifest.correct_solutions.iter().map(|solution| &solution.program));
    programs.extend(manifest.interactor.iter().map(|interactor| &interactor.program));
    if let StoredChecker::Programs(checkers) = &manifest.checker {
        programs.extend(checkers.iter().map(|checker| &checker.program));
    }
    let with_files = programs.into_iter().filter_map(|program| match program {
        StoredProgram::Files(sources) => Some(&**sources),
        StoredProgram::Builtin(_) => None,
    });
    with_files.collect()
}

fn write_program(entry: &Path, sources: &StoredSources) -> Result<()> {
    for name in sources.files.keys().chain([&sources.path]) {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Error::system(format!("the stored problem has a file called `{name}`")));
        }
    }
    let cannot_write = || "cannot write to the cache";
    let folder = program_folder(entry, sources);
    for (name, &digest) in &sources.files {
        let content = Data::File { path: content_path(entry, digest), text: false };
        create_file(&folder.join(name), &content).or_system_error(cannot_write)?;
    }
    if sources.is_executable {
        fs::set_permissions(folder.join(&sources.path), Permissions::from_mode(0o755))
            .or_system_error(cannot_write)?;
    }
    Ok(())
}
