//! Sets up the two sandboxed levels, `namespaces` and `landlock`, and starts programs in them.
//!
//! Everything that is slow is done once, in the helper: it creates the namespaces and the root
//! folder, builds the Landlock rules and installs the seccomp filter. Programs inherit the result,
//! so starting a run costs little more than a `vfork`.
//!
//! The filter allows the system calls that it can tell are safe from their numbers and the values
//! of their arguments. Any other call stops the program, and the helper, which traces the program,
//! decides what happens. This is how processes are counted without cgroups, even for root, and how
//! a verdict's message can say what was denied. On a machine that does not allow tracing, those
//! calls simply fail.
//!
//! | Job | Modules |
//! |---|---|
//! | Hide and protect the machine's files | `visible_files`, `namespaces`, `landlock` |
//! | Allow the safe system calls | `filter`, `bpf` |
//! | Decide on the other system calls | `tracer`, `policy`, `ptrace` |
//! | Notice when the machine's own limits are enforced | `limit_watch` |
//! | Start a program | `start` |

mod bpf;
mod filter;
mod landlock;
mod limit_watch;
mod namespaces;
mod policy;
mod ptrace;
mod start;
mod tracer;
mod visible_files;

use std::io::{self, IsTerminal};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::bypass::BypassToken;
use super::context::IoContext;
use super::scratch::Scratch;
use super::spawn::StandardStreams;
use super::tmpfs::Tmpfs;
use crate::sandbox::messages::Setup;
use crate::sandbox::{LaunchSpec, Protections, RunRequest, SandboxLevel};
use filter::FilterSettings;
use start::ProgramStarter;
pub use tracer::Tracer;
use visible_files::VisibleFiles;

/// A sandbox that the helper has set up and entered.
pub struct Confinement {
    /// The files and folders that Landlock lets a program read.
    readable: Vec<PathBuf>,
    /// See `LaunchSpec::listable`.
    listable: Vec<PathBuf>,
    /// The Landlock rules, which are absent if the kernel does not have Landlock.
    ruleset: Option<OwnedFd>,
    /// The generation of the scratch folder that `ruleset` lets a program write to.
    ruleset_generation: Option<u64>,
    starter: ProgramStarter,
    pub bypass: BypassToken,
    pub protections: Protections,
}

impl Confinement {
    /// Sets up the sandbox, and returns it with its scratch folder.
    ///
    /// At the `namespaces` level this forks, and only the child returns. The child is PID 1 of the
    /// new namespace, and carries on as the helper.
    pub fn enter(setup: &Setup) -> io::Result<(Self, Scratch)> {
        let bypass = BypassToken::generate()?;
        let landlock_abi = landlock::abi_version();
        let has_namespaces = setup.level == SandboxLevel::Namespaces;
        let (is_root, pending_network) = if has_namespaces {
            let (is_root, pending_network) = namespaces::enter()?;
            (is_root, Some(pending_network))
        } else {
            (rustix::process::geteuid().is_root(), None)
        };

        let visible = VisibleFiles::for_launch(&setup.launch, landlock_abi.is_ok());
        let mut readable;
        let scratch;
        if has_namespaces {
            let has_private_tmp = setup.launch.is_jury && !visible.includes(Path::new("/tmp"));
            namespaces::build_and_enter_root(&visible, has_private_tmp)?;
            // The new root folder holds nothing but the visible files.
            readable = vec![PathBuf::from("/")];
            scratch = Scratch::on_tmpfs(Tmpfs::mount(bypass)?, has_private_tmp)?;
        } else {
            landlock_abi.or_cannot("use Landlock")?;
            readable = visible.paths;
            readable.push(PathBuf::from("/proc"));
            scratch = Scratch::in_folder(setup.temporary_folder.clone().into())?;
        }

        rustix::thread::set_no_new_privs(true).or_cannot("give up gaining privileges")?;
        // The root folder stays closed, as that is how the rules are checked below.
        let listable = setup.launch.listable.iter().map(PathBuf::from);
        let mut confinement = Self {
            readable,
            listable: listable.filter(|folder| folder.parent().is_some()).collect(),
            ruleset: None,
            ruleset_generation: None,
            starter: ProgramStarter::new(bypass, is_root)?,
            bypass,
            protections: Protections { landlock_abi: landlock_abi.ok(), traced: false },
        };
        confinement.update_ruleset(&scratch)?;
        // At the `landlock` level nothing but the rules hides files, so check that they really do.
        let ruleset_to_check = if has_namespaces { None } else { confinement.ruleset.as_ref() };
        confinement.protections.traced = confinement.starter.probe(ruleset_to_check)?;

        if let Some(pending_network) = pending_network {
            pending_network.enter()?;
        }
        // The filter comes last, because it also applies to the helper.
        filter::install(&FilterSettings {
            bypass,
            has_namespaces,
            protections: confinement.protections,
            may_fork: setup.launch.processes > 1,
        })?;
        Ok((confinement, scratch))
    }

    /// Returns a tracer for the programs of this sandbox, if the machine allows tracing.
    pub fn new_tracer(&self, launch: &LaunchSpec) -> Option<Tracer> {
        self.protections.traced.then(|| Tracer::new(self.bypass, launch))
    }

    /// Builds the Landlock rules, unless they have been built for this scratch folder already. A
    /// rule refers to a folder and not to its path, so a replaced folder needs new rules.
    fn update_ruleset(&mut self, scratch: &Scratch) -> io::Result<()> {
        let is_up_to_date = self.ruleset_generation == Some(scratch.generation());
        if self.protections.landlock_abi.is_some() && !is_up_to_date {
            self.ruleset = Some(self.build_ruleset(scratch, &[])?);
            self.ruleset_generation = Some(scratch.generation());
        }
        Ok(())
    }

    fn build_ruleset(&self, scratch: &Scratch, terminals: &[PathBuf]) -> io::Result<OwnedFd> {
        let mut writable = scratch.writable_folders();
        writable.push(Path::new("/dev/null"));
        writable.extend(terminals.iter().map(PathBuf::as_path));
        landlock::build_ruleset(&self.readable, &self.listable, &writable)
    }

    /// If the judge has made terminals for a relayed run, returns rules that also let the program
    /// reopen those, as `/dev/stdin` does.
    fn ruleset_with_terminals(
        &self,
        scratch: &Scratch,
        streams: &StandardStreams,
    ) -> io::Result<Option<OwnedFd>> {
        let terminals: Vec<PathBuf> = [&streams.stdin, &streams.stdout]
            .into_iter()
            .filter(|stream| stream.is_terminal())
            .map(|stream| format!("/proc/self/fd/{}", stream.as_raw_fd()).into())
            .collect();
        let is_needed = self.ruleset.is_some() && !terminals.is_empty();
        is_needed.then(|| self.build_ruleset(scratch, &terminals)).transpose()
    }

    /// Starts the program in the sandbox, and returns its process id.
    pub fn spawn(
        &mut self,
        launch: &LaunchSpec,
        request: &RunRequest,
        scratch: &Scratch,
        streams: &StandardStreams,
    ) -> io::Result<Pid> {
        self.update_ruleset(scratch)?;
        let for_this_run =
            if request.is_relayed { self.ruleset_with_terminals(scratch, streams)? } else { None };
        let ruleset = for_this_run.as_ref().or(self.ruleset.as_ref());
        let should_trace = self.protections.traced;
        self.starter.start(launch, request, scratch.path(), streams, ruleset, should_trace)
    }
}
