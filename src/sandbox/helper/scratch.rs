//! The folder in which a program runs. No run finds anything that an earlier one left there.

use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::Step;
#[cfg(confinable)]
use super::confine::Tmpfs;

/// Each file counts for this much at least, so that empty ones cannot pile up for free.
const SMALLEST_FILE: u64 = 4096;

enum Backing {
    /// A folder inside this one.
    Folder(PathBuf),
    #[cfg(confinable)]
    Tmpfs(Tmpfs),
}

pub struct Scratch {
    backing: Backing,
    path: PathBuf,
    /// How the folder looked when it was new.
    pristine: [i64; 4],
    generation: u64,
    /// The judge has filled the folder for the coming run.
    lent: bool,
    /// What the judge put there, which is not the program's to pay for.
    preloaded: u64,
}

fn look(folder: &Path) -> io::Result<[i64; 4]> {
    fs::metadata(folder)
        .map(|seen| [seen.ctime(), seen.ctime_nsec(), seen.size() as i64, seen.mode().into()])
}

impl Scratch {
    pub fn in_folder(parent: PathBuf) -> io::Result<Self> {
        Self::new(create(&parent)?, Backing::Folder(parent))
    }

    #[cfg(confinable)]
    pub fn on_tmpfs(tmpfs: Tmpfs) -> io::Result<Self> {
        Self::new(Tmpfs::PATH.into(), Backing::Tmpfs(tmpfs))
    }

    fn new(path: PathBuf, backing: Backing) -> io::Result<Self> {
        Ok(Self { pristine: look(&path)?, backing, path, generation: 0, lent: false, preloaded: 0 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Changes whenever the folder is replaced.
    #[cfg(confinable)]
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn lend(&mut self) -> io::Result<()> {
        self.lent = true;
        #[cfg(confinable)]
        if matches!(&self.backing, Backing::Tmpfs(tmpfs) if tmpfs.has_capacity()) {
            return self.renew();
        }
        if self.is_pristine() { Ok(()) } else { self.renew() }
    }

    pub fn begin_run(&mut self, _bound: u64) -> io::Result<()> {
        self.preloaded = 0;
        if std::mem::take(&mut self.lent) {
            self.preloaded = self.used(&[]);
        } else if !self.is_pristine() {
            self.renew()?;
        }
        #[cfg(confinable)]
        if let Backing::Tmpfs(tmpfs) = &mut self.backing {
            // With room to spare, so that a program is seen to pass the bound before a write fails.
            tmpfs.set_capacity(self.preloaded + _bound + _bound / 4)?;
        }
        Ok(())
    }

    /// The bytes that the program has written, of which `processes` may hold some in deleted files.
    pub fn used(&self, processes: &[Pid]) -> u64 {
        let used = match self.backing {
            Backing::Folder(_) => {
                self.in_named_files().saturating_add(self.in_deleted_files(processes))
            }
            #[cfg(confinable)]
            Backing::Tmpfs(_) => rustix::fs::statvfs(&self.path).map_or(0, |seen| {
                ((seen.f_blocks - seen.f_bfree) * seen.f_frsize)
                    .max((seen.f_files - seen.f_ffree) * SMALLEST_FILE)
            }),
        };
        used.saturating_sub(self.preloaded)
    }

    fn in_named_files(&self) -> u64 {
        let size = |entry: Result<walkdir::DirEntry, walkdir::Error>| match entry
            .and_then(|entry| entry.metadata())
        {
            Ok(file) => file.len().max(SMALLEST_FILE),
            Err(error)
                if error
                    .io_error()
                    .is_some_and(|error| error.raw_os_error() == Some(libc::ENAMETOOLONG)) =>
            {
                // A corner too deep to measure could hold anything.
                u64::MAX
            }
            Err(_) => SMALLEST_FILE,
        };
        walkdir::WalkDir::new(&self.path)
            .min_depth(1)
            .into_iter()
            .map(size)
            .fold(0, u64::saturating_add)
    }

    fn in_deleted_files(&self, processes: &[Pid]) -> u64 {
        let Some(device) =
            processes.first().and_then(|_| self.path.metadata().ok()).map(|folder| folder.dev())
        else {
            return 0;
        };
        let descriptors = processes
            .iter()
            .flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd")))
            .flatten()
            .flatten();
        let files = descriptors.filter_map(|descriptor| fs::metadata(descriptor.path()).ok());
        let deleted =
            files.filter(|file| file.is_file() && file.nlink() == 0 && file.dev() == device);
        deleted.map(|file| (file.ino(), file.len())).collect::<HashMap<_, _>>().values().sum()
    }

    /// The clock may be too coarse to show a change, so the folder must also be empty.
    fn is_pristine(&self) -> bool {
        look(&self.path).is_ok_and(|seen| seen == self.pristine)
            && fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none())
    }

    fn renew(&mut self) -> io::Result<()> {
        match &mut self.backing {
            Backing::Folder(parent) => {
                let used = std::mem::replace(&mut self.path, create(parent)?);
                remove_tree(&used).step("remove the scratch folder")?;
            }
            #[cfg(confinable)]
            Backing::Tmpfs(tmpfs) => tmpfs.renew()?,
        }
        self.pristine = look(&self.path)?;
        self.generation += 1;
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if matches!(self.backing, Backing::Folder(_)) {
            _ = remove_tree(&self.path);
        }
    }
}

fn create(parent: &Path) -> io::Result<PathBuf> {
    let folder = tempfile::Builder::new()
        .prefix("ojudge-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(parent);
    Ok(folder.step(&format!("create a scratch folder in {}", parent.display()))?.keep())
}

/// Removes a tree of any depth and with any permissions, by lifting each folder to the top.
fn remove_tree(root: &Path) -> io::Result<()> {
    if fs::remove_dir(root).is_ok() || !root.is_dir() {
        return Ok(());
    }
    // Under the filter this fails, but there no folder can have been locked.
    let unlock = |folder: &Path| _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    unlock(root);
    let top = tempfile::tempdir_in(root)?.keep();
    let (mut pending, mut lifted) = (vec![root.to_owned()], 0u64);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            } else if entry.path() != top {
                lifted += 1;
                let target = top.join(lifted.to_string());
                unlock(&entry.path());
                fs::rename(entry.path(), &target)?;
                pending.push(target);
            }
        }
    }
    fs::remove_dir_all(root)
}
