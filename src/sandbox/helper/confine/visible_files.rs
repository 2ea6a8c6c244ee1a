//! Works out which of the machine's files a program may see.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::sandbox::LaunchSpec;

/// The files and folders that any program may need in order to start.
const SYSTEM_PATHS: [&str; 21] = [
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/include",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/nix/store",
    "/dev/null",
    "/dev/random",
    "/dev/urandom",
];

/// How many symbolic links are followed in one path. Linux has the same limit.
const MAX_LINKS_PER_PATH: usize = 40;

#[derive(Default)]
pub struct VisibleFiles {
    /// The real paths of the visible files and folders. Everything inside such a folder is visible
    /// too, and none of these paths is inside another.
    pub paths: Vec<PathBuf>,
    /// The symbolic links that lead to those paths from outside them, each with its target.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl VisibleFiles {
    /// Returns the system's files and the readable paths of `launch`, without its unreadable paths.
    ///
    /// If a readable path and a unreadable path overlap, the inner one decides. If they are the same
    /// path, it is readable.
    pub fn for_launch(launch: &LaunchSpec, has_landlock: bool) -> Self {
        let mut visible = Self::default();
        let mut system_paths = SYSTEM_PATHS.to_vec();
        // A program that opens `/dev/zero` for writing can map shared memory that is never counted.
        // Only Landlock can forbid that, so without Landlock the device is left out.
        if has_landlock {
            system_paths.push("/dev/zero");
        }
        let mut readable = Vec::new();
        for path in system_paths {
            if let Some(real) = visible.resolve(Path::new(path)) {
                readable.push(real);
            }
        }
        for path in &launch.readable {
            if let Some(real) = visible.resolve(Path::new(path))
                && !real.starts_with("/proc")
                && (real.is_file() || real.is_dir())
            {
                readable.push(real);
            }
        }

        let mut unreadable: Vec<PathBuf> =
            launch.unreadable.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
        unreadable.retain(|path| !readable.contains(path));
        for path in readable {
            visible.add_except_unreadable(path, &unreadable);
        }
        visible.remove_redundant_entries();
        visible
    }

    /// Returns whether the machine's own `path` is visible, as itself or as a link.
    pub fn includes(&self, path: &Path) -> bool {
        self.links.contains_key(path) || self.paths.iter().any(|visible| path.starts_with(visible))
    }

    /// Returns the real path of `path`, if it exists. Every symbolic link that is followed on the
    /// way is added to `links`.
    fn resolve(&mut self, path: &Path) -> Option<PathBuf> {
        let mut resolved = PathBuf::from("/");
        let mut unresolved = path.to_owned();
        let mut links_left = MAX_LINKS_PER_PATH;
        loop {
            let mut components = unresolved.components();
            let Some(component) = components.next() else { return Some(resolved) };
            let mut remainder = components.as_path().to_owned();
            match component {
                Component::RootDir => resolved = PathBuf::from("/"),
                Component::ParentDir => {
                    resolved.pop();
                }
                Component::Normal(name) => match fs::read_link(resolved.join(name)) {
                    Ok(target) => {
                        links_left = links_left.checked_sub(1)?;
                        remainder = target.join(remainder);
                        self.links.insert(resolved.join(name), target);
                    }
                    // This error means that the file exists and is not a link.
                    Err(error) if error.raw_os_error() == Some(libc::EINVAL) => resolved.push(name),
                    Err(_) => return None,
                },
                Component::CurDir | Component::Prefix(_) => {}
            }
            unresolved = remainder;
        }
    }

    /// Makes `path` visible. If it is a folder with an unreadable path somewhere inside, its entries are
    /// added one by one, so that the unreadable path can be left out.
    fn add_except_unreadable(&mut self, path: PathBuf, unreadable: &[PathBuf]) {
        let contains_unreadable =
            unreadable.iter().any(|unreadable_path| unreadable_path.starts_with(&path));
        if !contains_unreadable {
            self.paths.push(path);
            return;
        }
        let Ok(entries) = fs::read_dir(&path) else { return };
        for entry in entries.flatten() {
            let entry_path = entry.path();
            if let Ok(target) = fs::read_link(&entry_path) {
                self.links.insert(entry_path, target);
            } else if !unreadable.contains(&entry_path) {
                self.add_except_unreadable(entry_path, unreadable);
            }
        }
    }

    /// Removes the paths and the links that are inside a visible folder. Links in `/proc` are
    /// removed too, because the sandbox provides that folder separately.
    fn remove_redundant_entries(&mut self) {
        // Sorting puts each folder directly before the paths that are inside it.
        self.paths.sort();
        self.paths.dedup_by(|later, earlier| later.starts_with(earlier));
        self.links.retain(|link, _| {
            !link.starts_with("/proc") && !self.paths.iter().any(|path| link.starts_with(path))
        });
    }
}
