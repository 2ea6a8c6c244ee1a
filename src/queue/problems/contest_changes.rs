//! Carries a contest that was already stored over to its new file, and says what that does to it.

use std::collections::HashSet;

use crate::contest::file::{show_length, show_moment};
use crate::contest::{
    Contest, ContestProblem, Phase, Registration, Scoring, Timetable, problem_id,
};
use crate::model::{Result, name_key};
use crate::queue::contests::StoredContest;
use crate::queue::database::Transaction;
use crate::queue::query::query;

const MAX_NAMES_IN_WARNING: usize = 10;

/// One contest before and after its definition and its list of names were replaced.
pub struct ContestChange<'a> {
    pub old: &'a StoredContest,
    pub new: StoredContest,
    /// The participants that each file names.
    pub old_names: &'a [String],
    pub new_names: &'a [String],
    pub now: i64,
}

impl ContestChange<'_> {
    /// Updates what is stored beside the definition, and returns the effects of the change that its
    /// author may not expect.
    pub async fn apply(mut self, transaction: &mut Transaction) -> Result<Vec<String>> {
        let mut warnings = self.warnings_about_problems();
        warnings.extend(self.warning_about_rules());
        warnings.extend(self.warning_about_extension());
        warnings.extend(self.update_freeze(transaction).await?);
        warnings.extend(self.warning_about_published_results());
        self.update_hidden_tests(transaction).await?;
        Ok(warnings)
    }

    async fn update_freeze(&mut self, transaction: &mut Transaction) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        let times = |file: &Contest| (file.start, file.end, file.freeze);
        let mut delay = self.new.freeze_delay;
        if let Some((kept, in_file)) = self.freeze_to_keep().zip(self.new.definition.freeze) {
            delay = kept - in_file;
            warnings.push(format!(
                "its freeze has begun, so it stays at {}; to move it, change `freeze`",
                show_moment(kept)
            ));
        } else if times(&self.old.definition) != times(&self.new.definition) {
            // The file decides again, so only the delay that an extension has caused is left.
            delay = delay.min(self.new.common_extension()).max(0);
        }
        let timetable = &mut self.new.timetable;
        timetable.freeze = self.new.definition.freeze.map(|freeze| freeze + delay);
        // A freeze can be lifted only once a contest is over, so new times can take that back.
        if timetable.phase(self.now, 0) != Phase::Over && timetable.thawed_at.take().is_some() {
            warnings
                .push("the contest is no longer over, so its lifted freeze applies again".into());
        }
        query("UPDATE contests SET freeze_delay = $2, thawed_at = $3 WHERE id = $1")
            .bind(&self.new.id)
            .bind(delay)
            .bind(timetable.thawed_at)
            .execute(transaction)
            .await?;
        Ok(warnings)
    }

    /// The file counts the freeze back from the end, so a new end would move even a freeze that has
    /// begun. This returns the time of such a freeze, unless the contest now ends before it.
    fn freeze_to_keep(&self) -> Option<i64> {
        let (old, new) = (&self.old.definition, &self.new.definition);
        let frozen_since = self.old.timetable.frozen_since(self.now)?;
        let has_same_length = old.end? - old.freeze? == new.end? - new.freeze?;
        let only_end_moves = old.start == new.start && old.end != new.end && has_same_length;
        (only_end_moves && frozen_since < self.new.timetable.end?).then_some(frozen_since)
    }

    fn warning_about_published_results(&self) -> Option<String> {
        let before = self.old.timetable.frozen_since(self.now)?;
        let since = show_moment(before);
        match self.new.timetable.frozen_since(self.now) {
            None => Some(format!(
                "its freeze has ended, so the scoreboard shows the results since {since}"
            )),
            Some(after) if after > before => Some(format!(
                "its freeze begins later, so the scoreboard shows the results from {since} to {}",
                show_moment(after)
            )),
            Some(_) => None,
        }
    }

    /// Gives each submission the `hides_tests` that it would have got under the new scoring.
    async fn update_hidden_tests(&self, transaction: &mut Transaction) -> Result<()> {
        let is_icpc = self.new.definition.scoring == Scoring::Icpc;
        if is_icpc == (self.old.definition.scoring == Scoring::Icpc) {
            return Ok(());
        }
        // A run of the samples need not name the contest, so this goes by the problem's id.
        let update = query(
            "UPDATE submissions SET hides_tests = ($2 AND submitted_at < $3)
            WHERE substr(problem, 1, length($1)) = $1
                AND user_id IN (SELECT id FROM users WHERE role = 'contestant')",
        );
        let end = self.new.timetable.last_end().unwrap_or(i64::MAX);
        let update = update.bind(problem_id(&self.new.id, "")).bind(is_icpc).bind(end);
        update.execute(transaction).await.map(drop)
    }

    fn warnings_about_problems(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for ContestProblem { name, label } in &self.old.definition.problems {
            match self.new.definition.problems.iter().find(|problem| problem.name == *name) {
                None => warnings.push(format!(
                    "problem {label} (`{name}`) has left the contest, so its submissions no longer \
                     count"
                )),
                Some(new) if new.label != *label => warnings
                    .push(format!("the label of `{name}` was {label} and is now {}", new.label)),
                Some(_) => {}
            }
        }
        warnings
    }

    fn warning_about_extension(&self) -> Option<String> {
        let (extension, end) = (self.new.common_extension(), self.new.timetable.end?);
        (extension > 0 && self.old.definition.end != self.new.definition.end).then(|| {
            let (extension, end) = (show_length(extension), show_moment(end));
            format!("its extension of {extension} still holds, so it ends at {end}")
        })
    }

    fn warning_about_rules(&self) -> Option<String> {
        let has_started = |times: &Timetable| times.phase(self.now, 0) != Phase::NotStarted;
        let (old, new) = (&self.old.definition, &self.new.definition);
        let mut changes: Vec<String> = (shown_rules(old).into_iter().zip(shown_rules(new)))
            .filter(|(before, after)| before != after)
            .map(|((rule, before), (_, after))| format!("{rule} was {before} and is now {after}"))
            .collect();
        let (old_names, new_names) = (self.old_names, self.new_names);
        for (verb, names, others) in
            [("gains", new_names, old_names), ("loses", old_names, new_names)]
        {
            let names = show_names_missing_from(others, names);
            changes.extend(names.map(|names| format!("`participants` {verb} {names}")));
        }
        let opening = match (has_started(&self.old.timetable), has_started(&self.new.timetable)) {
            _ if changes.is_empty() => return None,
            (true, _) => {
                "the contest had already started, and its standings now follow these changes"
            }
            (false, true) => "the contest starts at once, with these changes",
            (false, false) => return None,
        };
        let mut warning = format!("{opening}: {}", changes.join("; "));
        if old.start.zip(new.start).is_some_and(|(before, after)| before != after) {
            warning += " (a time without a zone is read in the server's zone)";
        }
        Some(warning)
    }
}

/// Returns the name and the value of each setting that the standings depend on.
fn shown_rules(contest: &Contest) -> [(&'static str, String); 6] {
    let or_none = |text: Option<String>| text.unwrap_or_else(|| "none".into());
    let freeze = contest.end.zip(contest.freeze).map(|(end, freeze)| show_length(end - freeze));
    let scoring = match contest.scoring {
        Scoring::Icpc => "icpc",
        Scoring::Ioi => "ioi",
        Scoring::Best => "best",
    };
    let who = match (contest.lists_participants, contest.registration) {
        (true, _) => "the listed contestants",
        (false, Registration::Open) => "all contestants",
        (false, Registration::Closed) => "all contestants whose accounts an admin made",
    };
    [
        ("the start", or_none(contest.start.map(show_moment))),
        ("the end", or_none(contest.end.map(show_moment))),
        ("`freeze`", or_none(freeze)),
        ("`scoring`", scoring.into()),
        ("`penalty`", format!("{}min", contest.penalty_minutes)),
        ("it", format!("for {who}")),
    ]
}

/// Lists those of `names` that are not in `others`, if there are any.
fn show_names_missing_from(others: &[String], names: &[String]) -> Option<String> {
    let others: HashSet<String> = others.iter().map(|name| name_key(name)).collect();
    let missing = names.iter().filter(|name| !others.contains(&name_key(name)));
    let mut missing: Vec<String> = missing.map(|name| format!("`{name}`")).collect();
    if missing.len() > MAX_NAMES_IN_WARNING {
        let rest = missing.drain(MAX_NAMES_IN_WARNING..).count();
        missing.push(format!("and {rest} more"));
    }
    (!missing.is_empty()).then(|| missing.join(", "))
}
