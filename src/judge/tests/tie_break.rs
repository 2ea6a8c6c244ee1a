//! Programs that the ranking rules cannot tell apart are compared on the samples, and on no other test.

use super::support::*;
use crate::model::Result;

/// Judges a folder with the programs `a` and `b`, each of which passes the tests whose input holds
/// its letter. Returns the verdicts of the tests.
fn judge_two_programs(sample: &str, hidden: &str) -> Result<String> {
    let engine = TestEngine::new(1, |run| {
        let letter = if run.program().ends_with("a.fake") { 'a' } else { 'b' };
        Ok(FakeOutput::printing(if run.input.contains(letter) { "ok" } else { "wrong" }))
    });
    engine.write("both/a.fake", "print(1)");
    engine.write("both/b.fake", "print(2)");
    let problem = engine.prepare(&format!(
        "tests: [{{input: {sample}, output: ok, sample: true}}, {{input: {hidden}, output: ok}}]"
    ));
    let result = judge(&engine.job().0, &problem, &engine.source("both"), JudgeOptions::default());
    result.map(|result| verdicts(&result))
}

#[test]
fn the_program_that_passes_the_samples_is_judged() {
    assert_eq!(judge_two_programs("b", "a").unwrap(), "AC WA");
}

#[test]
fn the_hidden_tests_never_break_a_tie() {
    assert_eq!(judge_two_programs("ab", "b").unwrap(), "AC WA");
}

#[test]
fn a_tie_that_the_samples_cannot_break_is_refused() {
    let message = judge_two_programs("x", "b").unwrap_err().to_string();
    assert!(message.contains("cannot tell whether a.fake or b.fake"), "{message}");
}
