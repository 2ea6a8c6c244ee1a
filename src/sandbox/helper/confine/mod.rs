//! The two sandboxed levels.
//!
//! Whatever is slow happens once, in the helper: namespaces, the root folder, the Landlock rules
//! and the seccomp filter. A program inherits these, so a run costs little more than `vfork`.
//!
//! The filter lets through the calls that are safe whatever their arguments mean. Any other call
//! stops the program and asks the helper, which traces it. That is how processes are counted
//! without cgroups and for root too, and how a refusal gets into the verdict's message. Where
//! tracing is not allowed, those calls simply fail.

mod bpf;
mod filter;
mod landlock;
mod namespaces;
mod pass;
mod policy;
mod ptrace;
mod start;
mod tracer;
mod view;

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::Step;
use super::scratch::Scratch;
use super::spawn::Streams;
use crate::sandbox::protocol::Setup;
use crate::sandbox::{LaunchSpec, Level, Protections, RunRequest};
pub use namespaces::Tmpfs;
pub use pass::Pass;
use start::Starter;
pub use tracer::Tracer;

pub struct Confinement {
    /// What Landlock lets a program read.
    readable: Vec<PathBuf>,
    /// The rules, and the generation of the scratch folder that they are for.
    rules: Option<(u64, OwnedFd)>,
    starter: Starter,
    pub pass: Pass,
    pub protections: Protections,
}

impl Confinement {
    /// At the `namespaces` level, this returns in a new process, which is PID 1.
    pub fn enter(setup: &Setup) -> io::Result<(Self, Scratch)> {
        let pass = Pass::new()?;
        let abi = landlock::abi();
        let isolated = setup.level == Level::Namespaces;
        let (is_root, network) = match isolated {
            true => namespaces::enter().map(|(is_root, network)| (is_root, Some(network)))?,
            false => (rustix::process::geteuid().is_root(), None),
        };
        let view = view::plan(&setup.launch, abi.is_ok());
        let (readable, scratch) = if isolated {
            namespaces::build_root(&view)?;
            (vec!["/".into()], Scratch::on_tmpfs(Tmpfs::mount(pass)?)?)
        } else {
            abi.step("use Landlock")?;
            let readable = view.trees.into_iter().chain(["/proc".into()]).collect();
            (readable, Scratch::in_folder(setup.temporary_folder.clone().into())?)
        };
        rustix::thread::set_no_new_privs(true).step("give up gaining privileges")?;
        let protections = Protections { landlock_abi: abi.ok(), traced: false };
        let starter = Starter::new(pass, is_root)?;
        let mut confinement = Self { readable, rules: None, starter, pass, protections };
        confinement.renew_rules(&scratch)?;
        let rules = confinement.rules.as_ref().map(|(_, rules)| rules);
        // At the `landlock` level the rules are all that hides files, so see them do it.
        confinement.protections.traced =
            confinement.starter.rehearse(rules.filter(|_| !isolated))?;
        network.map(namespaces::PendingNetwork::join).transpose()?;
        filter::install(pass, isolated, confinement.protections, setup.launch.processes > 1)?;
        Ok((confinement, scratch))
    }

    pub fn tracer(&self, launch: &LaunchSpec) -> Option<Tracer> {
        self.protections.traced.then(|| Tracer::new(self.pass, launch))
    }

    fn renew_rules(&mut self, scratch: &Scratch) -> io::Result<()> {
        let is_current =
            self.rules.as_ref().is_some_and(|(generation, _)| *generation == scratch.generation());
        if self.protections.landlock_abi.is_some() && !is_current {
            let writable = [scratch.path(), Path::new("/dev/null")];
            self.rules = Some((scratch.generation(), landlock::rules(&self.readable, &writable)?));
        }
        Ok(())
    }

    pub fn spawn(
        &mut self,
        launch: &LaunchSpec,
        request: &RunRequest,
        scratch: &Scratch,
        streams: &Streams,
    ) -> io::Result<Pid> {
        self.renew_rules(scratch)?;
        let rules = self.rules.as_ref().map(|(_, rules)| rules);
        self.starter.start(launch, request, scratch.path(), streams, rules, self.protections.traced)
    }
}
