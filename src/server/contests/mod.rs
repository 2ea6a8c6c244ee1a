//! The contests that a server offers, and what each user may do in them.

mod access;
mod changes;
mod copies;
mod counted;
mod counting;
mod named_participants;
mod participants;
mod problems;

pub use crate::queue::contests::{
    StoredContest, bump_revision, bump_revisions, find_contest, list_contests, lock_contest,
};
pub use access::ContestAccess;
pub use changes::{
    Extension, ExtensionOutcome, UserExtension, extend, lift_freeze, list_extensions,
    obstacle_to_thaw, restore_freeze,
};
pub use copies::find_blocking_contest;
pub use counted::{CountedSubmission, CountedSubmissions};
pub use counting::{Circumstances, Exclusion};
pub use named_participants::{add_participants, list_names, remove_participant};
pub use participants::{
    Participant, ParticipantOrigin, add_participant, bump_revisions_of_user, find_eligible,
    list_participants, list_participants_among,
};
pub use problems::{
    VisibleProblem, find_in_contest, find_problem, find_problem_at, list_in_contest,
    list_visible_after, list_visible_problems, name_in_contest, require_visible_problems,
};
