//! The sentences that tell an author what a verdict means, and why a submission does not count.

use crate::contest::Scoring;
use crate::model::units::{show_duration, show_size};
use crate::model::{SubmissionResult, Verdict};
use crate::server::contests::{Circumstances, ContestAccess, Exclusion};
use crate::server::submissions::Row;

const SAMPLES_ONLY: &str = "This is a run of the samples. It does not count, and costs no penalty.";
pub const JUDGE_ERROR: &str = "The judge failed. This is not your fault, and it costs you nothing. \
    The judges can judge this submission again.";

/// `result` is what the viewer may see. `hides_tests` says that the hidden tests were taken from it.
pub fn explain_verdict(result: &SubmissionResult, row: &Row, hides_tests: bool) -> String {
    let limits = &result.limits;
    let cause = match result.verdict {
        Verdict::Accepted if row.samples_only => {
            return "Your program passes the samples. It has not been submitted yet.".into();
        }
        Verdict::Accepted => return "The solution is correct.".into(),
        Verdict::CompileError => return "The program was not run. The messages say why.".into(),
        Verdict::JudgeError | Verdict::Skipped => return JUDGE_ERROR.into(),
        Verdict::Partial => "The program earned a part of the points".into(),
        Verdict::WrongAnswer => "The program's output was not right".into(),
        Verdict::TimeLimit => {
            format!("The program did not finish in {}", show_duration(limits.time))
        }
        Verdict::MemoryLimit => {
            format!("The program needed more than {}", show_size(limits.memory))
        }
        Verdict::OutputLimit => "The program wrote too much".into(),
        Verdict::RuntimeError => "The program crashed or returned an error".into(),
    };
    match result.deciding_test() {
        Some(test) if test.is_sample && test.verdict == result.verdict => {
            format!("{cause} on a sample.")
        }
        _ if hides_tests && !row.samples_only => {
            format!("{cause}. This contest does not say on which test.")
        }
        _ => format!("{cause}."),
    }
}

/// Returns what there is to say about a submission's part in the standings. `author` is the contest
/// of its problem, as that is for its author.
pub fn explain_effect(
    row: &Row,
    author: Option<&ContestAccess>,
    verdict: Option<Verdict>,
) -> Option<&'static str> {
    let Some(author) = author else { return row.samples_only.then_some(SAMPLES_ONLY) };
    let is_icpc = author.contest.definition.scoring == Scoring::Icpc;
    let circumstances = Circumstances {
        problem: &row.problem,
        names_contest: row.contest.is_some(),
        samples_only: row.samples_only,
        submitted_at: row.submitted_at,
        extension: author.participant_extension(),
    };
    let Some(exclusion) = circumstances.exclusion_from(&author.contest) else {
        let is_free = is_icpc && verdict == Some(Verdict::CompileError);
        return is_free.then_some("A compile error costs no penalty.");
    };
    Some(match exclusion {
        Exclusion::SamplesOnly => SAMPLES_ONLY,
        _ if author.is_judge => "This submission does not count, because it is a judge's.",
        Exclusion::BeforeStart => {
            "This submission does not count, because it came before the start."
        }
        Exclusion::AfterEnd => {
            "This submission is practice. It does not count, because it came after the time was up."
        }
        Exclusion::OutsideContest => {
            "This submission does not count, because it was made outside the contest."
        }
        Exclusion::NoParticipant => {
            "This submission does not count, because its author does not take part in the contest."
        }
        Exclusion::ProblemHasLeft => {
            "This submission does not count, because its problem is no longer in the contest."
        }
    })
}
