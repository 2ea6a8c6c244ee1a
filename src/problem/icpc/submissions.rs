//! The solutions under `submissions/`, and the labels that their folders give them.

use super::submission_rules::{Entry, FAILURES, expand, tolerating_floods};
use super::{Loader, domjudge};
use crate::model::{ProgramPath, Result, Source, Verdict};
use crate::problem::{Expectation, Requirement, Scope, Solution};

const RULES_FILE: &str = "submissions/submissions.yaml";

impl Loader {
    pub(super) fn read_submissions(&mut self, best_score: Option<f64>) -> Result<()> {
        let document = self.document(RULES_FILE)?;
        let entries =
            document.as_ref().map(|document| self.entries(document.fields()?)).transpose()?;
        let entries = entries.unwrap_or_default();
        for top in self.programs_in("submissions")? {
            let is_folder = self.folder.has_folder(&top);
            for name in if is_folder { self.programs_in(&top)? } else { vec![top] } {
                let solution = self.solution(name, &entries, best_score)?;
                self.problem.solutions.push(solution);
            }
        }
        let solutions = &mut self.problem.solutions;
        for entry in entries.iter().filter(|entry| entry.has_demands()) {
            if !solutions
                .iter()
                .any(|solution| entry.matches(solution.file.trim_start_matches("submissions/")))
            {
                self.problem
                    .verify_warnings
                    .push(format!("submissions.yaml: `{}` matches no submission", entry.pattern));
            }
        }
        solutions.sort_by_key(|solution| (solution.skip_reason.is_some(), !solution.is_correct()));
        // C++ is quick, and is installed wherever validators can be built.
        let rank = |solution: &&Solution| {
            [".cpp", ".cc", ".c", ".py", ".java"]
                .iter()
                .position(|end| solution.file.ends_with(end))
                .unwrap_or(usize::MAX)
        };
        let correct = solutions
            .iter()
            .filter(|solution| solution.is_correct() && solution.skip_reason.is_none());
        self.problem.fallback_reference =
            correct.min_by_key(rank).map(|solution| solution.source.clone());
        Ok(())
    }

    fn solution(
        &self,
        file: String,
        entries: &[Entry],
        best_score: Option<f64>,
    ) -> Result<Solution> {
        let mut files = match self.program(&file) {
            Ok(files) => files,
            Err(error) => {
                let lost = Solution::new(file, Source::Command(Vec::new()), Vec::new());
                return Ok(Solution { skip_reason: Some(error.to_string()), ..lost });
            }
        };
        let name = file.strip_prefix("submissions/").unwrap_or(&file);
        let folder = name.split_once('/').map_or("", |(folder, _)| folder);
        let matching: Vec<&Entry> = entries.iter().filter(|entry| entry.matches(name)).collect();
        for entry in &matching {
            // To name Python for a Python file would keep PyPy from it.
            let language =
                entry.language.clone().filter(|id| id != "python" || !name.ends_with(".py"));
            files.language = if entry.language.is_some() { language } else { files.language };
            files.entry = entry.entry_point.clone().or(files.entry);
        }
        let is_ruled = matching.iter().any(|entry| entry.has_demands());
        let folder_claims = self.folder_claims(folder, best_score);
        let (claims, timed_on) = match folder_claims {
            Some(claims) if !is_ruled => {
                (Ok(claims), Vec::from_iter((folder == "accepted").then_some(Scope::All)))
            }
            _ if is_ruled
                || Entry::usual(folder).is_some()
                    && !(self.metadata.is_legacy && has_comment(&files)) =>
            {
                let (claim, timed_on) = self.claim_by_rules(folder, &matching);
                (Ok(vec![claim]), timed_on)
            }
            _ => (claims_by_comment(folder, &files), Vec::new()),
        };
        let skip_reason = claims.as_ref().err().cloned();
        let mut claims = claims.unwrap_or_default();
        claims.extend(claims.clone().into_iter().map(tolerating_floods));
        let solution = Solution::new(file, Source::Files(files), claims);
        Ok(Solution { timed_on, skip_reason, is_discovered: true, ..solution })
    }

    /// A legacy label holds if the overall verdict is the folder's, which is what problemtools
    /// checks, or if the tests' verdicts are what the format's text asks for.
    fn folder_claims(&self, folder: &str, best_score: Option<f64>) -> Option<Vec<Expectation>> {
        let either = |required: &str, tolerated: &[&str]| {
            let by_tests = Expectation::default()
                .and(Requirement::Only(expand(tolerated)))
                .and(Requirement::Somewhere(expand(&[required])));
            vec![Expectation::overall(&expand(&[required])), by_tests]
        };
        let accepted = Expectation::overall(&[Verdict::Accepted]);
        Some(match folder {
            "partially_accepted" if self.metadata.is_scoring => {
                let claim = if self.problem.root_group.is_some() {
                    accepted
                } else {
                    Expectation::default()
                };
                vec![
                    best_score
                        .into_iter()
                        .fold(claim, |claim, best| claim.and(Requirement::ScoreOtherThan(best))),
                ]
            }
            _ if !self.metadata.is_legacy && self.problem.root_group.is_none() => return None,
            "accepted" => vec![accepted],
            "wrong_answer" => either("WA", &["AC", "WA"]),
            "time_limit_exceeded" => either("TLE", &["AC", "WA", "TLE"]),
            "run_time_error" => either("RTE", &[&["AC"][..], &FAILURES].concat()),
            _ => return None,
        })
    }
}

fn has_comment(files: &ProgramPath) -> bool {
    domjudge::texts(&files.path).any(|(_, text)| domjudge::expected_results(&text).is_some())
}

/// The error says why there is no label.
fn claims_by_comment(folder: &str, files: &ProgramPath) -> Result<Vec<Expectation>, String> {
    let comment =
        domjudge::texts(&files.path).find_map(|(_, text)| domjudge::expected_results(&text));
    let verdicts = match (comment, domjudge::verdicts(folder)) {
        (Some(Err(name)), _) => return Err(format!("its label `{name}` is no verdict")),
        (Some(Ok(verdicts)), _) => verdicts,
        (None, Some(verdicts)) => verdicts.into(),
        (None, None) if folder.is_empty() => {
            return Err("it is in no folder, so it has no label".into());
        }
        (None, None) => return Err(format!("the folder `{folder}` is no label")),
    };
    Ok(vec![Expectation::overall(&verdicts)])
}
