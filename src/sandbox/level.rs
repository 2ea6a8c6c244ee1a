//! The levels of isolation, and the choice among them.

use std::sync::{Mutex, OnceLock, PoisonError};

use rustix::process::{Resource, getrlimit};
use serde::{Deserialize, Serialize};

use super::{Helper, LaunchSpec, Session};
use crate::model::{Cancellation, Error, Result};

/// How far a program is kept from the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Namespaces,
    Landlock,
    /// Portable process calls and limits only.
    None,
}

impl Level {
    /// The strongest first.
    pub const SANDBOXED: [Self; 2] = [Self::Namespaces, Self::Landlock];

    pub fn name(self) -> &'static str {
        match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        }
    }

    /// What would make the level work.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Namespaces => {
                "it needs Linux 5.12 with unprivileged user namespaces, which Docker's default profile \
                 and Ubuntu's AppArmor rules forbid"
            }
            Self::Landlock => {
                "it needs Linux 5.13 with `landlock` in the `lsm=` boot option, and seccomp"
            }
            Self::None => "it needs a temporary folder that can be written to; set TMPDIR",
        }
    }
}

/// What a level has on this machine, of the things that it can do without.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Protections {
    pub landlock_abi: Option<u32>,
    pub traced: bool,
}

pub struct Sandbox {
    /// The levels to try, in order.
    candidates: Vec<Level>,
    settled: OnceLock<Result<(Level, Protections)>>,
    trying: Mutex<()>,
    spare: Mutex<Option<Helper>>,
    interrupt: Cancellation,
}

impl Sandbox {
    /// With no `level`, the strongest that works, which is never `Level::None`.
    pub fn new(level: Option<Level>, interrupt: Cancellation) -> Self {
        let candidates = level.map_or_else(|| Level::SANDBOXED.into(), |level| vec![level]);
        Self {
            candidates,
            settled: OnceLock::new(),
            trying: Mutex::default(),
            spare: Mutex::default(),
            interrupt,
        }
    }

    /// Gives the first session a helper that has had a head start.
    pub fn with_spare(self, spare: Option<Helper>) -> Self {
        Self { spare: spare.into(), ..self }
    }

    /// Known without a trial, since no sandboxed level ever falls back to `Level::None`.
    pub fn isolates(&self) -> bool {
        self.candidates != [Level::None]
    }

    /// Sets up `level` with no program, and gives the bare cause if that fails.
    pub fn try_level(&self, level: Level) -> Result<()> {
        self.open_at(level, &LaunchSpec::default()).map(drop)
    }

    pub fn level(&self) -> Result<Level> {
        self.settle().map(|(level, _)| level)
    }

    pub fn protections(&self) -> Result<Protections> {
        self.settle().map(|(_, protections)| protections)
    }

    fn settle(&self) -> Result<(Level, Protections)> {
        match self.settled.get() {
            Some(settled) => settled.clone(),
            None => self.open(&LaunchSpec::default()).and_then(|_| self.settle()),
        }
    }

    /// The first session is also the trial that settles the level, so choosing costs nothing extra.
    pub fn open(&self, launch: &LaunchSpec) -> Result<Session> {
        let trying = self.trying.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(settled) = self.settled.get() {
            drop(trying);
            return self.open_at(settled.clone()?.0, launch);
        }
        let opened = self.try_each(launch);
        let outcome = opened.as_ref().map(|(level, session)| (*level, session.protections));
        _ = self.settled.set(outcome.map_err(Error::clone));
        opened.map(|(_, session)| session)
    }

    fn open_at(&self, level: Level, launch: &LaunchSpec) -> Result<Session> {
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).take();
        Session::open(spare.map_or_else(Helper::start, Ok)?, level, launch, self.interrupt.clone())
    }

    fn try_each(&self, launch: &LaunchSpec) -> Result<(Level, Session)> {
        let mut causes = Vec::new();
        for &level in &self.candidates {
            match self.open_at(level, launch) {
                Ok(session) => return Ok((level, session)),
                Err(error) if level == Level::None || matches!(error, Error::Cancelled) => {
                    return Err(error);
                }
                Err(error) => causes.push(format!("{}: {error}", level.name())),
            }
        }
        Err(Error::fault(format!("the sandbox does not work here\n{}", causes.join("\n")))
            .help("`ojudge doctor` says how to fix it; `--sandbox none` runs code that you trust without one"))
    }
}

/// The hard limit on the stack, which no program's can pass.
pub fn largest_stack() -> u64 {
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}

/// In bytes, with its swap space.
pub fn machine_memory() -> u64 {
    #[cfg(target_os = "linux")]
    {
        let system = rustix::system::sysinfo();
        (system.totalram + system.totalswap) as u64 * u64::from(system.mem_unit)
    }
    #[cfg(not(target_os = "linux"))]
    u64::MAX
}
