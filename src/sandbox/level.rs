//! The levels of isolation. docs/sandbox.md says what each one guarantees.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SandboxLevel {
    Namespaces,
    Landlock,
    /// Limits are enforced, but nothing is isolated.
    None,
}

impl SandboxLevel {
    /// The levels that isolate a program, with the strongest first.
    pub const SANDBOXED: [Self; 2] = [Self::Namespaces, Self::Landlock];

    pub fn name(self) -> &'static str {
        match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        }
    }

    /// Returns advice for a user on whose machine the level does not work.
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

/// Which of a level's optional mechanisms are available on this machine.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Protections {
    pub landlock_abi: Option<u32>,
    /// Whether the helper may trace its programs with `ptrace`.
    pub traced: bool,
}
