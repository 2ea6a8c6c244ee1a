//! Applies the rules of contests to a new submission: whether it is taken, and whether it counts.

use super::request::Request;
use crate::contest::{Phase, Scoring};
use crate::queue::Database;
use crate::queue::problems::{OfferedProblem, find_offered};
use crate::server::accounts::User;
use crate::server::contests::{
    Circumstances, ContestAccess, StoredContest, VisibleProblem, find_blocking_contest,
    find_eligible, find_in_contest, find_problem_at,
};
use crate::server::error::{ApiError, ApiResult, quote};

/// How a submission that is taken is to be stored.
pub struct Admission {
    pub problem: OfferedProblem,
    /// The contest that the request names.
    pub contest: Option<StoredContest>,
    pub submitted_at: i64,
    /// Whether it counts for the standings, as the contest's times are now.
    pub counts: bool,
    pub hides_tests: bool,
    /// Whether it can give a row in the standings to an author who has none yet.
    pub may_add_participant: bool,
}

/// `author` differs from `sender` only if that is an admin. `arrival` is the only time that is
/// looked at, so a submission that is taken in time also counts.
pub async fn admit(
    database: &Database,
    request: &Request,
    sender: &User,
    author: &User,
    arrival: i64,
) -> ApiResult<Admission> {
    let VisibleProblem { id, access } = match &request.contest {
        Some(contest) => {
            let access = ContestAccess::find(database, contest, Some(sender)).await?.at(arrival);
            require_may_submit(&access, request.samples_only)?;
            find_in_contest(database, access, &request.problem).await?
        }
        None => find_problem_at(database, sender, None, &request.problem, arrival).await?,
    };
    let problem = find_offered(database, &id).await?;
    let problem =
        problem.ok_or_else(|| ApiError::not_found("the problem has just been removed"))?;

    let submitted_at = request.submitted_at.unwrap_or(arrival);
    let names_contest = request.contest.is_some();
    let mut may_add_participant = false;
    let access = match access {
        Some(access) if author.id != sender.id => {
            let mut access = ContestAccess::new(database, access.contest, Some(author)).await?;
            if names_contest && !access.is_participant {
                access = admit_latecomer(database, access.contest, author).await?;
                may_add_participant = true;
            }
            Some(access)
        }
        access => access,
    };
    let access = access.map(|access| access.at(submitted_at));
    let circumstances = Circumstances {
        problem: &id,
        names_contest,
        samples_only: request.samples_only,
        submitted_at,
        extension: access.as_ref().and_then(ContestAccess::participant_extension),
    };
    let counts_in = access.as_ref().map(|access| &access.contest);
    let counts_in = counts_in.filter(|contest| circumstances.counts_in(contest));
    let counts = counts_in.is_some();
    if !request.samples_only {
        let blocking = find_blocking_contest(database, sender, &id, counts_in, arrival).await?;
        if let Some(blocking) = blocking {
            return Err(refusal_because_of(&blocking));
        }
    }
    // Even a run of the samples would tell how many groups there are.
    let hides_tests = access.as_ref().is_some_and(|access| {
        let is_icpc = access.contest.definition.scoring == Scoring::Icpc;
        is_icpc && !access.is_judge && access.phase() != Phase::Over
    });
    let contest = access.filter(|_| names_contest).map(|access| access.contest);
    Ok(Admission { problem, contest, submitted_at, counts, hides_tests, may_add_participant })
}

/// An admin may submit for a user who is left out only because their account was made after the end.
async fn admit_latecomer(
    database: &Database,
    contest: StoredContest,
    author: &User,
) -> ApiResult<ContestAccess> {
    let Some(latecomer) = find_eligible(database, &contest, author.id).await? else {
        return Err(ApiError::forbidden(format!(
            "{} does not take part in the contest {}, so the submission could never count",
            quote(&author.name),
            quote(&contest.id)
        )));
    };
    Ok(ContestAccess::with_participant(contest, Some(author), Some(&latecomer)))
}

/// It comes before the search for the problem, so that the reply is the same for any name.
fn require_may_submit(access: &ContestAccess, samples_only: bool) -> ApiResult<()> {
    let contest = quote(&access.contest.id);
    match access.phase() {
        _ if access.is_judge => Ok(()),
        Phase::Running | Phase::RunningForOthers if !access.is_participant => {
            Err(ApiError::forbidden(format!("you do not take part in the contest {contest}")))
        }
        Phase::RunningForOthers if !samples_only => Err(ApiError::forbidden(format!(
            "your time in the contest {contest} is up; you can practise once it has ended for \
             everyone, and until then you can only run the samples"
        ))),
        _ => Ok(()),
    }
}

/// It names the contest only to someone who can submit there.
fn refusal_because_of(running: &ContestAccess) -> ApiError {
    ApiError::forbidden(if running.is_competing() {
        format!(
            "this problem is in the contest {}, which is running, so submit it in that contest",
            quote(&running.contest.id)
        )
    } else {
        "this problem is in a contest that is running, so until that has ended you can only run \
         the samples"
            .to_owned()
    })
}
