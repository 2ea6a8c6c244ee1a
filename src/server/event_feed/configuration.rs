//! The events that come before the submissions: the contest, and its judgement types, languages,
//! problems and teams.

use std::collections::BTreeSet;

use serde_json::json;

use super::clock::Clock;
use super::notation::{duration, event, identifier, singleton_event};
use crate::contest::Scoring;
use crate::model::{Result, Verdict};
use crate::queue::problems::count_tests;
use crate::queue::{Database, languages, query};
use crate::server::contests::{CountedSubmissions, StoredContest, list_in_contest};
use crate::server::state::AppState;

/// The verdicts whose codes CLICS has too.
pub const JUDGEMENT_TYPES: [Verdict; 8] = [
    Verdict::Accepted,
    Verdict::WrongAnswer,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::RuntimeError,
    Verdict::CompileError,
    Verdict::JudgeError,
];

pub async fn events(
    state: &AppState,
    submissions: &CountedSubmissions,
    clock: &Clock,
) -> Result<String> {
    let contest = &submissions.contest;
    let mut events = contest_event(contest, clock);
    events.extend(JUDGEMENT_TYPES.map(|verdict| judgement_type_event(contest, verdict)));
    events += &language_events(state, contest).await?;
    events += &problem_events(&state.database, contest).await?;
    for participant in &submissions.participants {
        let id = participant.user_id.to_string();
        events += &event("teams", json!({"id": id, "label": id, "name": participant.name}));
    }
    Ok(events)
}

fn contest_event(contest: &StoredContest, clock: &Clock) -> String {
    let mut data = json!({"id": identifier(&contest.id), "name": contest.definition.title});
    clock.add_to_contest(&mut data);
    if contest.definition.scoring == Scoring::Icpc {
        data["scoreboard_type"] = "pass-fail".into();
        data["penalty_time"] = duration(contest.definition.penalty_minutes * 60_000).into();
    } else {
        data["scoreboard_type"] = "score".into();
    }
    singleton_event("contest", data)
}

fn judgement_type_event(contest: &StoredContest, verdict: Verdict) -> String {
    let solved = verdict == Verdict::Accepted;
    let is_free = matches!(verdict, Verdict::CompileError | Verdict::JudgeError);
    let mut data = json!({"id": verdict, "name": verdict.meaning(), "solved": solved});
    if contest.definition.scoring == Scoring::Icpc {
        data["penalty"] = (!solved && !is_free).into();
    }
    event("judgement-types", data)
}

/// A submission may be in a language that is no longer allowed or offered.
async fn language_events(state: &AppState, contest: &StoredContest) -> Result<String> {
    let restrictions = [contest.definition.languages.as_ref()];
    let allowed = languages::allowed(&state.database, &restrictions).await?;
    let mut ids: BTreeSet<String> = allowed.into_iter().map(|language| language.id).collect();
    let sql = "SELECT DISTINCT language FROM submissions WHERE contest = $1";
    let used: Vec<(String,)> = query(sql).bind(&contest.id).fetch_all(&state.database).await?;
    ids.extend(used.into_iter().map(|(id,)| id));

    let known = state.problems.job.languages()?;
    let language_event = |id: String| {
        let language = known.named(&id).ok();
        let data = json!({
            "id": identifier(&id),
            "name": language.map_or(&id, |language| &language.name),
            "entry_point_required": false,
            "extensions": language.map_or(&[][..], |language| language.source_extensions()),
        });
        event("languages", data)
    };
    Ok(ids.into_iter().map(language_event).collect())
}

async fn problem_events(database: &Database, contest: &StoredContest) -> Result<String> {
    let loaded = list_in_contest(database, &contest.id).await?;
    let mut events = String::new();
    for (ordinal, problem) in contest.definition.problems.iter().enumerate() {
        let mut data = json!({
            "id": identifier(&problem.name),
            "label": problem.label,
            "name": problem.name,
            "ordinal": ordinal,
            "test_data_count": 0,
        });
        if let Some((_, version, summary)) = loaded.iter().find(|(name, ..)| *name == problem.name)
        {
            data["name"] = json!(summary.title.as_ref().unwrap_or(&problem.name));
            data["test_data_count"] = count_tests(database, *version).await?.into();
            if let Some(max_score) = summary.max_score
                && contest.definition.scoring != Scoring::Icpc
            {
                data["max_score"] = max_score.into();
            }
        }
        events += &event("problems", data);
    }
    Ok(events)
}
