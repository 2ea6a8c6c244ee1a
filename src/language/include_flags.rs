//! Finds the flags that tell a C or C++ compiler where its headers are.

use std::ops::Range;
use std::path::{Path, PathBuf};

/// The kinds of folder come first, in the order in which the compiler searches them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum IncludeKind {
    /// A folder that is searched only for names in quotes.
    QuoteFolder,
    Folder,
    SystemFolder,
    LastFolder,
    /// A file whose macros are defined before the source is read.
    MacrosFile,
    /// A file that is included before the source.
    File,
}

/// The first option of each kind is its usual spelling.
const OPTIONS: [(&str, IncludeKind); 7] = [
    ("-iquote", IncludeKind::QuoteFolder),
    ("-I", IncludeKind::Folder),
    ("--include-directory=", IncludeKind::Folder),
    ("-isystem", IncludeKind::SystemFolder),
    ("-idirafter", IncludeKind::LastFolder),
    ("-imacros", IncludeKind::MacrosFile),
    ("-include", IncludeKind::File),
];

impl IncludeKind {
    pub fn option(self) -> &'static str {
        OPTIONS.iter().find(|(_, kind)| *kind == self).map_or("", |(option, _)| option)
    }

    pub fn is_folder(self) -> bool {
        self < Self::MacrosFile
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct IncludeFlag {
    pub kind: IncludeKind,
    /// The folder or the file, as it was written.
    pub path: PathBuf,
}

impl IncludeFlag {
    /// Returns the path with the home folder in place of a leading `~`. A shell leaves that alone
    /// inside quotes, and directly after `-I`.
    pub fn expanded_path(&self) -> PathBuf {
        match (self.path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.path.clone(),
        }
    }

    /// Returns the real path of the folder that the flag names, if there is such a folder.
    pub fn real_folder(&self, current_folder: &Path) -> Option<PathBuf> {
        current_folder.join(self.expanded_path()).canonicalize().ok().filter(|path| path.is_dir())
    }
}

/// Returns each such flag in `words`, with the positions of the one or two words that it takes up.
pub fn include_flags(words: &[String]) -> Vec<(IncludeFlag, Range<usize>)> {
    let mut flags = Vec::new();
    let mut next = 0;
    while let Some(word) = words.get(next) {
        let start = next;
        next += 1;
        let option =
            OPTIONS.iter().find_map(|(option, kind)| Some((*kind, word.strip_prefix(option)?)));
        let Some((kind, mut path)) = option else { continue };
        if path.is_empty() {
            let Some(following) = words.get(next) else { break };
            path = following;
            next += 1;
        }
        // `-I-` and `-include-pch` are other options.
        if !path.starts_with('-') {
            flags.push((IncludeFlag { kind, path: path.into() }, start..next));
        }
    }
    flags
}
