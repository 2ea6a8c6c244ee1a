//! What `serve` prints on stdout: its address, and a new password for `admin`.

use std::fs::DirBuilder;
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::console::Console;
use crate::model::{Context, Result};

const PASSWORD_FILE: &str = "admin-password";

/// Prints that the server is ready. `password` is set on the first start. `guide` is for people, and
/// is left out under `--json`.
pub fn greet(
    console: &Console,
    url: &str,
    guide: &str,
    password: Option<&str>,
    data: &Path,
) -> Result<()> {
    let mut text = format!("ojudge is serving at {url}\n");
    let mut document = json!({"url": url});
    if let Some(password) = password {
        add_password(&mut text, &mut document, password, data)?;
    }
    console.report(|| text + guide, || document)
}

pub fn show_new_password(console: &Console, password: &str, data: &Path) -> Result<()> {
    let (mut text, mut document) = (String::new(), json!({}));
    add_password(&mut text, &mut document, password, data)?;
    console.report(|| text, || document)
}

fn add_password(
    text: &mut String,
    document: &mut Value,
    password: &str,
    data: &Path,
) -> Result<()> {
    if is_stdout_the_journal() {
        let file = save_password(password, data).map_err(|error| {
            error.help("get a password for `admin` with `ojudge serve --reset-admin`")
        })?;
        *text +=
            &format!("The password of `admin` is in {}; delete it once read\n", file.display());
        document["admin_password_file"] = file.to_string_lossy().into();
    } else {
        *text += &format!("The password of `admin` is shown only this once: {password}\n");
        document["admin_password"] = password.into();
    }
    Ok(())
}

/// The journal is kept for long and read by many, so it gets no password. systemd names the device
/// and the inode of its stream in `JOURNAL_STREAM`, which a redirected child would also inherit.
fn is_stdout_the_journal() -> bool {
    let Ok(stream) = std::env::var("JOURNAL_STREAM") else { return false };
    rustix::fs::fstat(std::io::stdout())
        .is_ok_and(|stdout| stream == format!("{}:{}", stdout.st_dev, stdout.st_ino))
}

fn save_password(password: &str, data: &Path) -> Result<PathBuf> {
    let path = data.join(PASSWORD_FILE);
    let save = || {
        DirBuilder::new().recursive(true).mode(0o700).create(data)?;
        // Only its owner can read a temporary file.
        let mut file = tempfile::NamedTempFile::new_in(data)?;
        writeln!(file, "{password}")?;
        file.persist(&path)?.sync_all()?;
        path.canonicalize()
    };
    save().or_system_error(|| format!("cannot write {}", path.display()))
}
