//! Turns the addresses in a sanitizer's report into functions and lines of the user's source.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;

use super::context::BuildContext;
use super::dependencies::outside_headers;
use super::launch::{SYSTEM_PATH, launch_spec};
use super::library::without_dots;
use super::toolchain::Toolchain;
use crate::model::units::{GIB, MIB};
use crate::model::{Context, Error, Result, SourceLine, printable, printable_path, truncated};
use crate::sandbox::{LaunchSpec, RunLimits, RunRequest};
use crate::submission::SourceTree;

/// Every executable that has AddressSanitizer calls this function.
const SANITIZER_SYMBOL: &[u8] = b"__asan_init";
const MAX_LINE_WIDTH: usize = 100;
const MAX_FUNCTION_WIDTH: usize = 160;
const ADDR2LINE_LIMITS: RunLimits = RunLimits {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(30),
    memory: GIB,
    output: 16 * MIB,
    scratch: MIB,
};

/// One call in a stack trace. Its texts are printable.
#[derive(Clone, Debug)]
pub struct Frame {
    pub function: String,
    /// The file and the line, as in `a.cpp:7`. It is empty if they are unknown.
    pub place: String,
    /// It is set if that line is in the user's own source or headers.
    pub own_line: Option<SourceLine>,
}

#[derive(Debug)]
pub struct Symbols {
    executable: PathBuf,
    toolchains: Vec<Toolchain>,
    /// The files that the compiler was given, and the author's name for one that was renamed.
    sources: BTreeMap<PathBuf, Vec<u8>>,
    renamed: Option<(PathBuf, PathBuf)>,
    /// The other headers that the compiler read.
    outside_headers: Vec<PathBuf>,
    /// The frames at each address that has been looked up. Inlining gives an address several. A bug
    /// usually fails many tests at the same addresses.
    known: Mutex<HashMap<u64, Vec<Frame>>>,
}

impl Symbols {
    /// Returns `None` unless an executable in `folder` has AddressSanitizer. `entry` is the cache
    /// entry of the build.
    pub(super) fn of_build(
        entry: &Path,
        folder: &Path,
        tree: &SourceTree,
        toolchains: &[Toolchain],
    ) -> Option<Self> {
        let is_sanitized = |file: &PathBuf| {
            let content = fs::read(file).unwrap_or_default();
            memchr::memmem::find(&content, SANITIZER_SYMBOL).is_some()
        };
        let mut files = fs::read_dir(folder).ok()?.flatten().map(|file| file.path());
        Some(Self {
            executable: files.find(is_sanitized)?,
            toolchains: toolchains.to_vec(),
            sources: tree.files.clone(),
            renamed: tree.renamed.clone(),
            outside_headers: outside_headers(entry),
            known: Mutex::default(),
        })
    }

    /// Returns whether a module that a report names is the program itself, and not a library.
    pub fn is_executable(&self, module: &str) -> bool {
        Path::new(module).file_name() == self.executable.file_name()
    }

    /// Returns the frames at an address of the executable, if `look_up` has found them.
    pub fn frames_at(&self, address: u64) -> Vec<Frame> {
        self.known.lock().get(&address).cloned().unwrap_or_default()
    }

    /// Finds the frames at those of `addresses` that are not known yet.
    pub fn look_up(&self, mut addresses: BTreeSet<u64>, context: BuildContext) -> Result<()> {
        let mut known = self.known.lock();
        addresses.retain(|address| !known.contains_key(address));
        if addresses.is_empty() {
            return Ok(());
        }
        // Each address is printed, and followed by two lines for each of its frames.
        let printed = self.run_addr2line(&addresses, context)?;
        let mut lines = printed.lines();
        let mut address = 0;
        while let Some(line) = lines.next() {
            match line.strip_prefix("0x").map(|digits| u64::from_str_radix(digits, 16)) {
                Some(Ok(next)) => address = next,
                _ => {
                    let frame = self.frame(line, lines.next().unwrap_or_default());
                    known.entry(address).or_default().push(frame);
                }
            }
        }
        Ok(())
    }

    fn run_addr2line(&self, addresses: &BTreeSet<u64>, context: BuildContext) -> Result<String> {
        let folders = self.toolchains.iter().map(Toolchain::bin).chain(SYSTEM_PATH.map(Path::new));
        let tool = folders.map(|folder| folder.join("addr2line")).find(|path| path.is_file());
        let tool = tool.ok_or_else(|| Error::system("addr2line, of binutils, is not installed"))?;
        let mut command = vec![OsString::from(tool)];
        command.extend(["-a", "-f", "-i", "-C", "-e"].map(OsString::from));
        command.push(self.executable.clone().into());
        let readable = std::slice::from_ref(&self.executable);
        let launch = launch_spec(command, &self.toolchains, readable, context.unreadable);
        let launch = LaunchSpec { processes: 1, is_compiler: true, ..launch };

        let input: String = addresses.iter().map(|address| format!("{address:#x}\n")).collect();
        let mut session = context.sandbox.open(&launch, context.cancellation)?;
        let request = RunRequest::new(ADDR2LINE_LIMITS);
        let (measured, output) = session.run(request, &input.as_str().into(), &mut |_| Ok(()))?;
        if measured.crashed() || measured.stopped_by.is_some() {
            return Err(Error::system("addr2line has failed"));
        }
        let printed = output.head(u64::MAX).or_system_error(|| "cannot read the symbols")?;
        Ok(String::from_utf8_lossy(&printed).into_owned())
    }

    /// `place` has the form `FILE:LINE`, and may be followed by a remark in parentheses.
    fn frame(&self, function: &str, place: &str) -> Frame {
        let place = place.split(" (discriminator").next().unwrap_or(place);
        let (file, number) = place.rsplit_once(':').unwrap_or((place, ""));
        let number = number.parse().unwrap_or(0);
        let own_line = self.own_line(file.as_ref(), number);
        let place = match &own_line {
            Some(line) => format!("{}:{number}", line.file),
            None if number == 0 => String::new(),
            None if is_system_header(file.as_ref()) => printable(place),
            // The folder may be the compiler's temporary one.
            None => printable(place.rsplit('/').next().unwrap_or(place)),
        };
        Frame { function: truncated(&printable(function), MAX_FUNCTION_WIDTH), place, own_line }
    }

    /// Returns a line of the file that the compiler knew as `path`, if that is one of the user's. A
    /// program can write its own report, so no file is read that the compiler has not read.
    pub fn own_line(&self, path: &Path, number: usize) -> Option<SourceLine> {
        let path = without_dots(path);
        if is_system_header(&path) {
            return None;
        }
        if let Some(header) = self.outside_headers.iter().find(|name| without_dots(name) == path) {
            return source_line(&path, &fs::read(header).ok()?, number);
        }
        // The path starts with the compiler's temporary folder.
        let matching = self.sources.iter().filter(|(name, _)| path.ends_with(name));
        let (name, content) = matching.max_by_key(|(name, _)| name.iter().count())?;
        let own_name = self.renamed.as_ref().filter(|(built, _)| built == name);
        source_line(own_name.map_or(name, |(_, own)| own), content, number)
    }
}

/// Returns whether a header belongs to the system or to the compiler, wherever that is installed.
fn is_system_header(path: &Path) -> bool {
    let text = path.to_string_lossy();
    ["/usr/include/", "/usr/local/include/", "/usr/lib", "/nix/store/"]
        .iter()
        .any(|start| text.starts_with(start))
        || ["/include/c++/", "/lib/gcc/", "/lib/clang/", "/sysroot/usr/include/"]
            .iter()
            .any(|part| text.contains(part))
}

fn source_line(file: &Path, content: &[u8], number: usize) -> Option<SourceLine> {
    let line = content.split(|&byte| byte == b'\n').nth(number.checked_sub(1)?)?;
    let text = truncated(&printable(line.trim_ascii()), MAX_LINE_WIDTH);
    Some(SourceLine { file: printable_path(file), number, text })
}
