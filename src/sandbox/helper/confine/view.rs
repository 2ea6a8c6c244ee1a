//! Works out which of the machine's files a program sees.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::sandbox::LaunchSpec;

/// What any program may need in order to start.
const SYSTEM: [&str; 21] = [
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

const MOST_LINKS: usize = 40;

#[derive(Default)]
pub struct View {
    /// Real paths of files and folders, none inside another.
    pub trees: Vec<PathBuf>,
    /// The symbolic links on the way to them, with their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

/// Of a readable and a hidden path, the inner one wins, and the readable one when they are the same.
pub fn plan(launch: &LaunchSpec, has_landlock: bool) -> View {
    let mut view = View::default();
    // A writable /dev/zero gives shared memory that nothing counts, and only Landlock can forbid that.
    let system = SYSTEM.iter().chain(has_landlock.then_some(&"/dev/zero")).map(Path::new);
    let mut wanted: Vec<PathBuf> = system.filter_map(|path| view.follow(path)).collect();
    let own = launch.readable.iter().filter_map(|path| view.follow(path.as_ref()));
    wanted
        .extend(own.filter(|path| !path.starts_with("/proc") && (path.is_file() || path.is_dir())));
    let mut hidden: Vec<PathBuf> =
        launch.hidden.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
    hidden.retain(|path| !wanted.contains(path));
    wanted.into_iter().for_each(|path| view.add(path, &hidden));

    view.trees.sort();
    view.trees.dedup_by(|inner, outer| inner.starts_with(outer));
    view.links.retain(|link, _| {
        !link.starts_with("/proc") && !view.trees.iter().any(|tree| link.starts_with(tree))
    });
    view
}

impl View {
    /// The real path, if there is one. The links that lead to it are noted.
    fn follow(&mut self, path: &Path) -> Option<PathBuf> {
        let (mut real, mut rest) = (PathBuf::from("/"), path.to_owned());
        let mut links_left = MOST_LINKS;
        loop {
            let mut components = rest.components();
            let Some(next) = components.next() else { return Some(real) };
            let mut after = components.as_path().to_owned();
            match next {
                Component::RootDir => real = "/".into(),
                Component::ParentDir => _ = real.pop(),
                Component::Normal(name) => match fs::read_link(real.join(name)) {
                    Ok(target) => {
                        links_left = links_left.checked_sub(1)?;
                        after = target.join(after);
                        self.links.insert(real.join(name), target);
                    }
                    Err(error) if error.raw_os_error() == Some(libc::EINVAL) => real.push(name),
                    Err(_) => return None,
                },
                Component::CurDir | Component::Prefix(_) => {}
            }
            rest = after;
        }
    }

    /// A folder with something hidden inside is shown piece by piece, without that.
    fn add(&mut self, path: PathBuf, hidden: &[PathBuf]) {
        if !hidden.iter().any(|secret| secret.starts_with(&path)) {
            return self.trees.push(path);
        }
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            match fs::read_link(entry.path()) {
                Ok(target) => _ = self.links.insert(entry.path(), target),
                Err(_) if hidden.contains(&entry.path()) => {}
                Err(_) => self.add(entry.path(), hidden),
            }
        }
    }
}
