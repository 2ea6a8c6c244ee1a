//! The real sandbox. It chooses a level by trying each one, and starts a helper for each session.

use std::sync::OnceLock;

use parking_lot::Mutex;

use super::helper_process::HelperProcess;
use super::helper_session::HelperSession;
use super::interface::{Sandbox, Session};
use super::level::{Protections, SandboxLevel};
use super::machine_limits::{MachineLimit, suspect_limits};
use super::request::{LaunchSpec, RunLimits};
use crate::model::{Cancellation, Error, Result};

pub struct HelperSandbox {
    /// The levels to try, in order.
    candidates: Vec<SandboxLevel>,
    /// The first level that worked. A failure is not remembered, so the next session tries again.
    chosen: OnceLock<SandboxLevel>,
    /// It is held during a trial, so that all sessions get the same level.
    trial_lock: Mutex<()>,
    /// A helper that was started early, for the first session to use.
    early_helper: Mutex<Option<HelperProcess>>,
}

impl HelperSandbox {
    /// Without a `level`, the sandbox uses the strongest one that works, but never `SandboxLevel::None`.
    pub fn new(level: Option<SandboxLevel>, early_helper: Option<HelperProcess>) -> Self {
        let candidates = match level {
            Some(level) => vec![level],
            None => SandboxLevel::SANDBOXED.into(),
        };
        Self {
            candidates,
            chosen: OnceLock::new(),
            trial_lock: Mutex::default(),
            early_helper: early_helper.into(),
        }
    }

    /// Sets up `level` without running a program, to find out whether it works here.
    pub fn try_level(level: SandboxLevel, cancellation: &Cancellation) -> Result<Protections> {
        let helper = HelperProcess::start()?;
        Ok(HelperSession::open(helper, level, &LaunchSpec::default(), cancellation)?.protections)
    }

    fn open_at(
        &self,
        level: SandboxLevel,
        launch: &LaunchSpec,
        cancellation: &Cancellation,
    ) -> Result<HelperSession> {
        let early_helper = self.early_helper.lock().take();
        let helper = match early_helper {
            Some(helper) => helper,
            None => HelperProcess::start()?,
        };
        HelperSession::open(helper, level, launch, cancellation)
    }

    /// The first session doubles as the trial of the levels, so choosing one costs no extra time.
    fn open_at_best_level(
        &self,
        launch: &LaunchSpec,
        cancellation: &Cancellation,
    ) -> Result<(SandboxLevel, HelperSession)> {
        let trial = self.trial_lock.lock();
        if let Some(&level) = self.chosen.get() {
            drop(trial);
            return Ok((level, self.open_at(level, launch, cancellation)?));
        }
        let mut causes = Vec::new();
        for &level in &self.candidates {
            match self.open_at(level, launch, cancellation) {
                Ok(session) => return Ok((*self.chosen.get_or_init(|| level), session)),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) if level == SandboxLevel::None => return Err(error),
                Err(error) => causes.push(format!("{}: {error}", level.name())),
            }
        }
        Err(Error::system(format!("the sandbox does not work here\n{}", causes.join("\n")))
            .help("`ojudge doctor` says how to fix it; `--sandbox none` runs code that you trust without one"))
    }
}

impl Sandbox for HelperSandbox {
    fn level(&self, cancellation: &Cancellation) -> Result<SandboxLevel> {
        if let Some(&level) = self.chosen.get() {
            return Ok(level);
        }
        let (level, _session) = self.open_at_best_level(&LaunchSpec::default(), cancellation)?;
        Ok(level)
    }

    fn isolates(&self) -> bool {
        self.candidates != [SandboxLevel::None]
    }

    fn suspect_limits(&self, limits: &RunLimits) -> Vec<MachineLimit> {
        suspect_limits(limits.scratch, self.chosen.get() != Some(&SandboxLevel::Namespaces))
    }

    fn open(&self, launch: &LaunchSpec, cancellation: &Cancellation) -> Result<Box<dyn Session>> {
        let (_level, session) = self.open_at_best_level(launch, cancellation)?;
        Ok(Box::new(session))
    }
}
