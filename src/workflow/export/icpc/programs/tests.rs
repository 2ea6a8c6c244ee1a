//! Compares the Python versions of the built-in checkers with our own, on awkward outputs.

use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::comparison::{default_flags, to_settings};
use super::folder::ProgramFolder;
use super::wrapper::add_comparison;
use crate::check::{Comparison, ForbiddenTexts, LenientChecker, Tolerance};
use crate::model::{Cancellation, Data, Verdict};
use crate::workflow::export::bundle::Bundle;

/// Judges every case in `cases.json` in one process, and prints the verdicts.
const DRIVER: &str = r#"
import json
from pathlib import Path
from results import JudgeError, Test
from validate_output import check_output

class Text(bytes):
    def read_bytes(self):
        return bytes(self)

for case in json.loads(Path("cases.json").read_text()):
    test = Test(Text(case["input"]), Text(case["answer"]), Path(), "", [], case["forbidden"])
    try:
        print("AC" if check_output(case, test, bytes(case["output"])).is_accepted else "WA")
    except JudgeError:
        print("JE")
"#;

/// The pieces that texts are made of, with `|` between them.
const LAYOUT: &str = "a|A|b|1|é|É|\0|\u{1c}|\u{85}|\u{a0}| | |  |\n|\n|\n|\r|\r\n|\t|\u{b}|\u{c}";
const NUMBERS: &str = "0.3|0.4|0.2|.3|3.e-1|+0.4|0.4000000000000000001|0.33|0.27|-0.3|0|-0|1e-999|\
    1e999|1.1E999|1e-200000|1e99999999999999999999|1000000000000000000|1000000000000000001|inf|nan|\
    NaN|0x1|1_0|1e|.|-|0.1|-.1|٣";
const PROSE: &str = "1|2|3|0|00|100|200|234|,|,|.|.|-|-|−|$|e|E|+|^|/|m|cm|x|X|a|the|can|'t|’T|ß|SS|\
    é|e\u{301}|\u{301}|º|数|ก|ा|Ⓐ|Σ|ς|İ|)| | | |\u{a0}|\u{1c}|\n|\r|\x1b[1m|\x1b[|98.60000000000001|\
    98.6|1,234|100,200|1,000|e99999999999999999999";

struct Case {
    comparison: Comparison,
    input: Vec<u8>,
    output: Vec<u8>,
    answer: Vec<u8>,
    forbidden: Vec<String>,
}

impl Case {
    fn new(comparison: Comparison, (output, answer): (Vec<u8>, Vec<u8>)) -> Self {
        Self { comparison, input: Vec::new(), output, answer, forbidden: Vec::new() }
    }

    fn own_verdict(&self) -> &'static str {
        let [input, output, answer] =
            [&self.input, &self.output, &self.answer].map(|text| Data::from(text.clone()));
        let forbidden = ForbiddenTexts::new(&self.forbidden).unwrap().find(&output).unwrap();
        match self.comparison.check(&input, &output, &answer).unwrap().verdict {
            Verdict::Accepted if forbidden.is_none() => "AC",
            Verdict::JudgeError => "JE",
            _ => "WA",
        }
    }

    fn to_json(&self) -> Value {
        let forbidden = self.forbidden.iter().map(|text| text.trim());
        json!({
            "comparison": to_settings(self.comparison).unwrap(),
            "input": self.input,
            "output": self.output,
            "answer": self.answer,
            "forbidden": forbidden.filter(|text| !text.is_empty()).collect::<Vec<_>>(),
        })
    }
}

fn assert_same_verdicts(cases: &[Case]) {
    let mut bundle = Bundle::default();
    let mut folder = ProgramFolder::new(&mut bundle, "");
    for comparisons in cases.chunk_by(|one, next| one.comparison == next.comparison) {
        let has_forbidden_texts = !comparisons[0].forbidden.is_empty();
        add_comparison(&mut folder, Some(comparisons[0].comparison), has_forbidden_texts);
    }
    let folder = bundle.write_for_trial(&Cancellation::new().unwrap()).unwrap();
    let json = Value::from_iter(cases.iter().map(Case::to_json));
    fs::write(folder.path().join("cases.json"), json.to_string()).unwrap();
    let mut python = Command::new("python3");
    let run = python.args(["-B", "-c", DRIVER]).current_dir(folder.path()).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));

    let verdicts: Vec<&str> = str::from_utf8(&run.stdout).unwrap().lines().collect();
    assert_eq!(verdicts.len(), cases.len());
    for (case, verdict) in cases.iter().zip(&verdicts) {
        let (output, answer) = (case.output.escape_ascii(), case.answer.escape_ascii());
        let Case { comparison, forbidden, .. } = case;
        assert_eq!(
            *verdict,
            case.own_verdict(),
            "{comparison} {forbidden:?}: `{output}` for `{answer}`"
        );
    }
    for verdict in ["AC", "WA"] {
        let count = verdicts.iter().filter(|found| **found == verdict).count();
        assert!(count * 25 > cases.len(), "only {count} of {} cases get {verdict}", cases.len());
    }
}

fn samples<T>(count: usize, strategy: impl Strategy<Value = T>) -> Vec<T> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// Returns an output and an answer, which differ by a few edits of their pieces. One of the pieces
/// is not UTF-8.
fn similar_texts(
    pieces: &str,
    separator: &'static [u8],
) -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let pieces = pieces.split('|').map(Vec::from).chain([vec![0xe9]]).collect::<Vec<_>>();
    let answer = prop::collection::vec(select(pieces.clone()), 1..8);
    let edits = prop::collection::vec((0..4, 0..64usize, select(pieces)), 0..4);
    (answer, edits).prop_map(move |(answer, edits)| {
        let mut output = answer.clone();
        for (kind, position, piece) in edits {
            let position = position % output.len();
            match kind {
                0 => output.insert(position, piece),
                1 => output.push(piece),
                2 => output[position] = piece,
                _ => output.rotate_left(position),
            }
        }
        (output.join(separator), answer.join(separator))
    })
}

fn cases_of(comparisons: &[Comparison], texts: &[(Vec<u8>, Vec<u8>)]) -> Vec<Case> {
    let cases_for = |&comparison| texts.iter().map(move |pair| Case::new(comparison, pair.clone()));
    comparisons.iter().flat_map(cases_for).collect()
}

fn tolerance(absolute: f64, relative: f64) -> Tolerance {
    Tolerance { absolute, relative, allows_rounding: false }
}

#[test]
fn tokens_lines_and_bytes_are_compared_alike() {
    let mut comparisons = vec![Comparison::Exact];
    for ignore_case in [false, true] {
        comparisons.extend([
            Comparison::Tokens { ignore_case },
            Comparison::Lines { ignore_case },
            Comparison::UnorderedLines { ignore_case },
        ]);
    }
    let mut texts = samples(1500, similar_texts(LAYOUT, b""));
    texts.extend(samples(500, similar_texts("a|B|b|| |a b", b"\n")));
    assert_same_verdicts(&cases_of(&comparisons, &texts));
}

#[test]
fn tolerances_are_applied_alike() {
    let tolerances = [tolerance(0.1, 0.0), tolerance(0.0, 0.1), tolerance(1e-6, 1e-6)];
    let comparisons = tolerances
        .map(|tolerance| Comparison::Float { tolerance, ignore_case: tolerance.absolute == 0.0 });
    let mut texts = samples(200, similar_texts(NUMBERS, b" "));
    for output in NUMBERS.split('|') {
        texts.extend(NUMBERS.split('|').map(|answer| (output.into(), answer.into())));
    }
    for zeros in [65_532, 65_533] {
        texts.push((format!("0.4{}", "0".repeat(zeros)).into(), "0.3".into()));
    }
    assert_same_verdicts(&cases_of(&comparisons, &texts));
}

#[test]
fn words_and_numbers_are_found_alike() {
    let checkers = [
        LenientChecker::Contains { ignore_case: false },
        LenientChecker::Contains { ignore_case: true },
        LenientChecker::Numbers { tolerance: tolerance(1.0, 0.0) },
    ];
    let mut texts = samples(4000, similar_texts(PROSE, b""));
    texts.extend(samples(1000, similar_texts("100|200|,|,| |1|000|-|.", b"")));
    texts.extend(samples(500, similar_texts("2|3|^| |m|/|x|-|.", b"")));
    for groups in [199, 200] {
        texts.push((
            format!("1{}", ",000".repeat(groups)).into(),
            format!("1e{}", 3 * groups).into(),
        ));
    }
    for length in [65_535, 65_536] {
        texts.push((format!("{}5", "a".repeat(length)).into(), "5".into()));
    }
    assert_same_verdicts(&cases_of(&checkers.map(Comparison::Lenient), &texts));
}

#[test]
fn forbidden_texts_are_found_alike() {
    let mut texts = samples(2000, similar_texts(PROSE, b""));
    texts.extend(samples(1000, similar_texts("not|NOT|a|the|prime|?|\n", b" ")));
    let to_case = |(output, text): (Vec<u8>, Vec<u8>)| Case {
        forbidden: vec![String::from_utf8_lossy(&text).into()],
        ..Case::new(Comparison::default(), (output.clone(), output))
    };
    assert_same_verdicts(&texts.into_iter().map(to_case).collect::<Vec<_>>());
}

#[test]
fn placements_of_queens_are_judged_alike() {
    let coordinate = || select(vec!["1", "2", "2", "02", "3", "3", "4", "0", "+2", "-1", ""]);
    let claimed = select(vec!["12", "12", "12", "10", "17"]);
    let optimum = select(vec!["12\n2 2\n", "12", "12", "10", "x"]);
    let rest = select(vec!["", "\n", "\u{b}", " 1"]);
    let mut cases = Vec::new();
    for (claimed, row, column, rest, answer) in
        samples(1000, (claimed, coordinate(), coordinate(), rest, optimum))
    {
        let output = format!("{claimed}\n{row} {column}{rest}");
        let case = Case::new(Comparison::QueensCoverage, (output.into(), answer.into()));
        cases.push(Case { input: "4 1\n".into(), ..case });
    }
    for output in ["9 1 1 2 2", "9 2 2 2 2", "9 2 2"] {
        let case = Case::new(Comparison::QueensCoverage, (output.into(), "9".into()));
        cases.push(Case { input: "3 2\n".into(), ..case });
    }
    assert_same_verdicts(&cases);
}

#[test]
fn the_default_validator_stands_in_only_where_it_is_the_same() {
    let flags = |comparison| default_flags(comparison).map(|flags| flags.join(" "));
    assert_eq!(flags(Comparison::default()).unwrap(), "case_sensitive");
    assert_eq!(flags(Comparison::Tokens { ignore_case: true }).unwrap(), "");
    assert_eq!(flags(Comparison::Exact).unwrap(), "case_sensitive space_change_sensitive");
    let float = |tolerance| Comparison::Float { tolerance, ignore_case: true };
    assert_eq!(flags(float(tolerance(0.1, 0.1))), None);
    let of_package = Tolerance { allows_rounding: true, ..tolerance(1e-6, 1e-6) };
    assert_eq!(flags(float(of_package)).unwrap(), "float_tolerance 1e-6");
}
