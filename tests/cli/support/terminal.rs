//! Runs a command in a pseudo-terminal, as its controlling terminal, and reads what it shows.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, ExitStatus};

use rustix::process::Pid;
use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use super::processes::wait_until;
use super::test_dir::{BINARY, TestDir};

/// A running `ojudge`, which is killed when this is dropped. It needs the program `setsid`.
pub struct Terminal {
    process: Child,
    master: Option<File>,
    /// What has been shown since the text that was last waited for.
    unread: Vec<u8>,
}

impl Terminal {
    pub fn start(dir: &TestDir, arguments: &str) -> Self {
        Self::start_program(dir, BINARY, &shlex::split(arguments).unwrap())
    }

    /// Starts a shell script, in which the word `ojudge` stands for the binary under test.
    pub fn start_script(dir: &TestDir, script: &str) -> Self {
        let script = script.replace("ojudge", &format!("'{BINARY}'"));
        Self::start_program(dir, "sh", &["-c".into(), script])
    }

    fn start_program(dir: &TestDir, program: &str, arguments: &[String]) -> Self {
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        unlockpt(&master).unwrap();
        rustix::io::ioctl_fionbio(&master, true).unwrap();
        let name = ptsname(&master, []).unwrap();
        let flags =
            rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let terminal = rustix::fs::open(name, flags, rustix::fs::Mode::empty()).unwrap();
        let process = dir
            .command("setsid")
            .args(["--ctty", program])
            .args(arguments)
            .env("TERM", "xterm")
            .env("NO_COLOR", "1")
            .stdin(terminal.try_clone().unwrap())
            .stdout(terminal.try_clone().unwrap())
            .stderr(terminal)
            .spawn()
            .unwrap();
        Self { process, master: Some(master.into()), unread: Vec::new() }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    /// Waits until `text` is shown, and returns all that was shown up to its end since the last call.
    #[track_caller]
    pub fn read_until(&mut self, text: &str) -> String {
        let find =
            |shown: &[u8]| shown.windows(text.len()).position(|part| part == text.as_bytes());
        wait_until(&format!("the terminal shows {text:?}"), || {
            // The read ends with an error once it has taken all that there is.
            _ = self.master.as_ref().unwrap().read_to_end(&mut self.unread);
            find(&self.unread).is_some()
        });
        let end = find(&self.unread).unwrap() + text.len();
        String::from_utf8_lossy(self.unread.drain(..end).as_slice()).into_owned()
    }

    pub fn type_text(&mut self, text: &str) {
        self.master.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
    }

    pub fn press_ctrl_c(&mut self) {
        self.type_text("\x03");
    }

    pub fn close(&mut self) {
        self.master = None;
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        wait_until("ojudge ends", || self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("the terminal also showed:\n{}", String::from_utf8_lossy(&self.unread));
        }
    }
}
