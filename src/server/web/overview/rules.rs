//! A contest's rules in words.

use crate::contest::Scoring;
use crate::contest::file::show_length;
use crate::model::Result;
use crate::queue::{Database, languages};
use crate::server::contests::ContestAccess;

const MINUTE: i64 = 60_000;

/// Returns a heading and a sentence for each rule that the contest has.
pub async fn describe_rules(
    database: &Database,
    access: &ContestAccess,
) -> Result<Vec<(&'static str, String)>> {
    let (definition, timetable) = (&access.contest.definition, &access.contest.timetable);
    let scoring = match definition.scoring {
        Scoring::Icpc => "Whoever solves the most problems wins. Less time breaks a tie.",
        Scoring::Ioi => "For each group of tests, your best score in any submission counts.",
        Scoring::Best => "For each problem, the score of your best submission counts.",
    };
    let mut rules = vec![("Scoring", scoring.to_owned())];
    if definition.scoring == Scoring::Icpc && definition.penalty_minutes > 0 {
        let penalty = show_length(definition.penalty_minutes * MINUTE);
        rules.push((
            "Penalty",
            format!(
                "Each rejected submission adds {penalty}, if you then solve the problem. Compile \
                 errors and runs of the samples are free."
            ),
        ));
    }
    if let (Some(freeze), Some(end), None) = (timetable.freeze, timetable.end, timetable.thawed_at)
    {
        let length = show_length(end - freeze);
        let sentence = format!(
            "The scoreboard freezes {length} before the end. You still see your own results."
        );
        rules.push(("Freeze", sentence));
    }
    let allowed = languages::allowed(database, &[definition.languages.as_ref()]).await?;
    let names: Vec<String> = allowed.into_iter().map(|language| language.name).collect();
    if !names.is_empty() {
        rules.push(("Languages", names.join(", ")));
    }
    Ok(rules)
}
