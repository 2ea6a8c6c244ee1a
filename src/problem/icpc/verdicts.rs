//! Translates the format's four verdict codes into ojudge's verdicts, of which there are more.

use crate::model::Verdict;
use crate::problem::{Expectation, Requirement};

pub const ALL_CODES: [&str; 4] = ["AC", "WA", "TLE", "RTE"];

/// Returns all the verdicts that `codes` stand for. An unknown code stands for none.
pub fn verdicts_for_codes(codes: &[impl AsRef<str>]) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for code in codes {
        match code.as_ref() {
            "AC" => verdicts.extend([Verdict::Accepted, Verdict::Partial]),
            "WA" => verdicts.push(Verdict::WrongAnswer),
            "TLE" => verdicts.push(Verdict::TimeLimit),
            "RTE" => verdicts.extend([Verdict::RuntimeError, Verdict::MemoryLimit]),
            _ => {}
        }
    }
    verdicts
}

/// Returns a copy of `expectation` that accepts `OLE` wherever it accepts `WA` or `TLE`.
///
/// The format has no code for too much output. Other tools let such a run go on until it ends with
/// a wrong answer or runs out of time, so a solution that gets `OLE` here may have either label.
pub fn allowing_output_limit(expectation: &Expectation) -> Expectation {
    let mut expectation = expectation.clone();
    add_output_limit(&mut expectation.verdicts);
    for rule in &mut expectation.rules {
        if let Requirement::Only(verdicts) | Requirement::Somewhere(verdicts) =
            &mut rule.requirement
        {
            add_output_limit(verdicts);
        }
    }
    expectation
}

fn add_output_limit(verdicts: &mut Vec<Verdict>) {
    if verdicts.contains(&Verdict::WrongAnswer) || verdicts.contains(&Verdict::TimeLimit) {
        verdicts.push(Verdict::OutputLimit);
    }
}
