//! The `run` command.

use std::path::PathBuf;

use super::Exit;
use super::arguments::Run;
use super::environment::{Environment, named_data, named_program};
use crate::judge::{Extent, Jury, Plan};
use crate::model::{Error, Event, Result, Source, SubmissionResult, Verdict};
use crate::report::terminal::Detail;
use crate::report::{html, json, junit, terminal};
use crate::workflow::one_input;

impl Environment<'_> {
    pub(super) fn run(&self, arguments: Run) -> Result<Exit> {
        if let Some(word) = arguments.surplus.first() {
            return Err(Error::invalid(format!("`{}` follows the submission, of which there is one", word.display()))
                .help("put `--` before a command, as in `-- python3 sol.py`; name a program of several files by its folder"));
        }
        let mut problem = self.problem(&arguments.problem, &arguments.overrides)?;
        if arguments.live || arguments.input.is_some() {
            problem = problem.with_fallback_reference();
        }
        let source = match &arguments.submission {
            Some(path) => named_program(path, arguments.language)?,
            None => Source::Command(arguments.command),
        };
        let real = |path: &PathBuf| path.canonicalize().ok();
        let mut reports = arguments.reports.html.iter().chain(&arguments.reports.junit);
        if let Some(path) = reports.find(|path| {
            real(path).is_some() && real(path) == arguments.submission.as_ref().and_then(real)
        }) {
            return Err(Error::invalid(format!(
                "the report would overwrite the submission {}",
                path.display()
            )));
        }
        let read = |path: &PathBuf| {
            named_data(path, !problem.binary).map(|input| (path.to_string_lossy().into(), input))
        };
        let (input, selection) =
            (arguments.input.as_ref().map(read).transpose()?, arguments.choice.selection());
        let mut result = self.with_judge(|judge| {
            self.prepare(judge, &mut problem, input.is_none().then_some(&selection))?;
            let jury = Jury::new(judge, &problem);
            let outside =
                input.map(|(name, input)| one_input::as_test(&jury, name, input)).transpose()?;
            let tests = outside
                .as_ref()
                .map_or_else(|| selection.apply(&problem), |test| Ok(vec![test]))?;
            let complete = outside.is_none() && tests.len() == problem.tests.len();
            let extent = if arguments.fail_fast { Extent::Verdict } else { Extent::Everything };
            let (live, replay) =
                (arguments.live, !self.console.json || arguments.reports.html.is_some());
            jury.judge(
                &source.to_string(),
                &source,
                Plan { tests: &tests, complete, extent, live, replay, ..Plan::default() },
            )
        })?;

        result.groups.retain(|_| arguments.input.is_none());
        let saved = self.save_output(&result).unwrap_or_else(|error| {
            (self.sink)(Event::Note(format!("the output was not saved: {error}")));
            None
        });
        let written = self.write_reports(
            &arguments.reports,
            || html::run(&result, &source),
            || junit::submission(&result),
        );
        let detail = if arguments.verbose || arguments.live { Detail::Full } else { Detail::Brief };
        let saved = saved.as_deref();
        self.console.report(
            || terminal::submission(&result, saved, detail),
            || json::submission(&result, saved),
        )?;
        Ok(written.max(result.verdict.into()))
    }

    /// Keeps the output of the test that decided the verdict where the user can look at it.
    fn save_output(&self, result: &SubmissionResult) -> Result<Option<PathBuf>> {
        let output =
            result.deciding_test().and_then(|test| test.evidence.as_ref()?.output.as_ref());
        let output =
            output.filter(|output| output.size() > 0 || result.verdict == Verdict::WrongAnswer);
        output.map(|output| self.keep("output.txt", output)).transpose()
    }
}
