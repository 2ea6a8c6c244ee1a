//! The files and folders of a download, and what the readers find out about them.

use regex_lite::Captures;

use super::time::SubmissionTime;
use crate::model::Data;
use crate::submission::FileOrigin;
use crate::submission::names::stem;

#[derive(Clone, Default)]
pub struct File {
    /// The path within the download, in which an archive is a folder and has no extension. The
    /// path of an empty folder or of an unreadable archive ends in a slash.
    pub path: String,
    /// The path as reports show it, in which archives keep their extensions.
    pub display_name: String,
    pub content: Content,
    /// Whether it is a source, a script, or something that could not be read.
    pub is_work: bool,
    /// Why a person should look at the result of its owner.
    pub doubt: Option<String>,
}

#[derive(Clone, Default)]
pub enum Content {
    Readable(Data),
    /// The file cannot be graded, for this reason.
    Unusable(String),
    /// An empty folder is kept because it shows that its student exists.
    #[default]
    EmptyFolder,
}

impl File {
    /// Returns the file at `relative_path` in this folder or archive. It inherits the doubt.
    pub fn join(&self, relative_path: &str) -> Self {
        let is_top = self.path.is_empty();
        let display_name = if is_top {
            relative_path.into()
        } else {
            format!("{}/{relative_path}", self.display_name)
        };
        Self { path: format!("{}{relative_path}", self.path), display_name, ..self.clone() }
    }

    /// Returns the last part of the path.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn unreadable(self, reason: &str) -> Self {
        let doubt = Some(format!("{}: {reason}", self.display_name));
        Self { content: Content::Unusable(reason.into()), is_work: true, doubt, ..self }
    }

    /// Returns the content, if it can be read.
    pub fn text(&self) -> Option<String> {
        let Content::Readable(data) = &self.content else { return None };
        Some(String::from_utf8_lossy(&data.head(u64::MAX).ok()?).into())
    }
}

/// A file or a folder of the download. An archive counts as a folder.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'a str,
    /// The file itself, or all the files below the folder. There is at least one.
    pub files: &'a [File],
    /// The length of the entry's path with a slash after it.
    prefix_length: usize,
}

impl<'a> Entry<'a> {
    /// Returns the folder of the whole download. `files` must be sorted by path.
    pub fn top(files: &'a [File]) -> Self {
        Self { name: "", files, prefix_length: 0 }
    }

    /// Returns the start that the paths of a folder's files share, or `None` for a file.
    pub fn folder_path(self) -> Option<&'a str> {
        self.files[0].path.get(..self.prefix_length)
    }

    /// Returns the path from a folder to one of its files, or `None` if the entry is itself a file.
    pub fn path_to(self, file: &File) -> Option<&str> {
        file.path.get(self.prefix_length..)
    }

    pub fn is_folder(self) -> bool {
        self.folder_path().is_some()
    }

    /// An archive is known by its extension, which is in the display name and not in the path.
    pub fn is_archive(self) -> bool {
        let Some(path) = self.folder_path() else { return false };
        let depth = path.matches('/').count();
        let mut shown_names = self.files[0].display_name.split('/');
        depth > 0 && shown_names.nth(depth - 1) != Some(self.name)
    }

    /// If the entry is an archive that could not be unpacked, returns the cause.
    pub fn why_unreadable(self) -> Option<&'a str> {
        match self.files {
            [file] if self.children().is_empty() => file.doubt.as_deref(),
            _ => None,
        }
    }

    pub fn has_work(self) -> bool {
        self.files.iter().any(|file| file.is_work)
    }

    /// Returns what tells the entry from the others in its folder. The name is not enough, because
    /// a file and an archive can share one.
    pub fn key(self) -> (&'a str, bool) {
        (self.name, self.is_folder())
    }

    /// Returns the name without the extension of a file.
    pub fn stem(self) -> &'a str {
        if self.is_folder() { self.name } else { stem(self.name) }
    }

    pub fn children(self) -> Vec<Self> {
        let mut children = Vec::new();
        for files in self.files.chunk_by(|a, b| self.child_name(a) == self.child_name(b)) {
            if let Some(name) = self.child_name(&files[0]) {
                let name = name.trim_end_matches('/');
                let prefix_length = self.prefix_length + name.len() + 1;
                children.push(Self { name, files, prefix_length });
            }
        }
        children
    }

    /// Returns the name of the child that holds `file`. That of a folder ends in a slash.
    fn child_name(self, file: &File) -> Option<&str> {
        self.path_to(file)?.split_inclusive('/').next()
    }

    pub fn children_with_work(self) -> Vec<Self> {
        self.children().into_iter().filter(|child| child.has_work()).collect()
    }
}

/// What a reader says about a path.
#[derive(Clone, Default)]
pub struct Label {
    pub student: String,
    /// The platform's id for the student, which tells namesakes apart. It may be empty.
    pub id: String,
    /// The name of the layout whose reader this is from.
    pub layout: String,
    /// The path within the student's work. It is empty for a file that the platform added.
    pub file_name: String,
    /// The platform's name for the assignment. An attempt only replaces others at the same one.
    pub assignment: String,
    /// A text that is later in natural order for a later attempt. It may be empty.
    pub attempt: String,
    /// The time of submission, if the platform gives it apart from `attempt`.
    pub time: Option<SubmissionTime>,
    /// The id of the language that it was submitted in. It may be empty.
    pub language: String,
    pub origin: FileOrigin,
    /// Why a person should check whose file it is.
    pub doubt: Option<String>,
}

impl Label {
    /// Fills in a label from the named groups of a regular expression. Any group may be absent.
    pub fn from_groups(layout: &str, groups: &Captures) -> Self {
        let text = |name| groups.name(name).map_or("", |group| group.as_str());
        Self {
            student: text("student").into(),
            id: text("id").into(),
            layout: layout.into(),
            file_name: text("file").into(),
            assignment: text("assignment").into(),
            attempt: text("attempt").into(),
            time: None,
            language: text("language").into(),
            origin: FileOrigin {
                upload: text("upload").parse().unwrap_or(0),
                is_late: !text("late").is_empty(),
                ..FileOrigin::default()
            },
            doubt: None,
        }
    }
}

/// A file with its label, and the entry whose name says whose it is.
#[derive(Clone)]
pub struct Upload<'a> {
    pub entry: Entry<'a>,
    pub file: &'a File,
    pub label: Label,
}
