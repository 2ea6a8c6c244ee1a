//! Makes a Python program start at the launcher, which is given its call when it runs.

use std::path::Path;

use crate::submission::SourceTree;

pub const LAUNCHER: &str = include_str!("launchers/launcher.py");
/// It has a folder of its own, so that no module of the submission hides one that it imports.
pub const LAUNCHER_FOLDER: &str = ".calls";
/// The launcher reads the path of the submission's main file from this file beside it.
const MAIN_NAME_FILE: &str = "main";

pub fn add_launcher(tree: &mut SourceTree) {
    let folder = Path::new(LAUNCHER_FOLDER);
    let main = std::mem::replace(&mut tree.main, folder.join("launcher.py"));
    tree.files.insert(folder.join(MAIN_NAME_FILE), main.into_os_string().into_encoded_bytes());
    tree.files.insert(tree.main.clone(), LAUNCHER.into());
}
