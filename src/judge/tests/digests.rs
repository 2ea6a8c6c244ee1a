//! A problem's digest depends on what it contains, and on nothing else.

use super::support::*;
use crate::model::Digest;

const PROBLEM: &str = "title: Sum\nlimits: {time: 1s}\nchecker: tokens\n\
                       tests: [{input_file: 1.in, output: 3}]";

/// Each call uses a new folder.
fn digest(yaml: &str, input: &str) -> Digest {
    let engine = TestEngine::echoing();
    engine.write("p/1.in", input);
    problem_digest(&engine.prepare(yaml)).unwrap()
}

#[test]
fn the_digest_ignores_the_folder_the_title_and_the_way_that_values_are_written() {
    let rewritten = PROBLEM.replace("Sum", "Add").replace("1s", "1000ms");
    assert_eq!(digest(&rewritten, "1 2\n"), digest(PROBLEM, "1 2\n"));
}

#[test]
fn the_digest_changes_with_anything_that_can_change_a_result() {
    let original = digest(PROBLEM, "1 2\n");
    assert_ne!(digest(PROBLEM, "1 3\n"), original);
    for (old, new) in [("1s", "2s"), ("tokens", "exact"), ("output: 3", "output: 4")] {
        assert_ne!(digest(&PROBLEM.replace(old, new), "1 2\n"), original, "{new}");
    }
}

#[test]
fn a_submissions_digest_follows_its_content() {
    let digest_of = |content: &str| {
        let engine = TestEngine::echoing();
        engine.write("a.fake", content);
        let problem = engine.prepare(&problem_with_inputs(&["ok"]));
        select_and_compile(&engine.job().0, &problem, &engine.source("a.fake"))
            .unwrap()
            .digest
            .unwrap()
    };
    assert_eq!(digest_of("one"), digest_of("one"));
    assert_ne!(digest_of("one"), digest_of("two"));
}
