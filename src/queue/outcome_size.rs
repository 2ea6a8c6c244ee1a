//! Bounds what a program's output can add to the size of a stored outcome.

use crate::model::TestResult;

/// A text that no longer fits keeps this many bytes.
const SHORT_TEXT_BYTES: usize = 200;

/// Gives `max_bytes` of JSON to the details and messages of the tests, in their order. A test for
/// which too little is left loses its details, and its messages are cut. No verdict or score changes.
pub fn limit_details(tests: &mut [TestResult], max_bytes: usize) {
    let mut left = max_bytes;
    for test in tests {
        let TestResult { failure, short_output, message, checker_output, team_message, .. } = test;
        let texts = (&failure, &short_output, &message, &checker_output, &team_message);
        let size = serde_json::to_vec(&texts).map_or(usize::MAX, |json| json.len());
        if size <= left {
            left -= size;
        } else {
            (*failure, *short_output) = (None, None);
            [message, checker_output].into_iter().chain(team_message).for_each(shorten);
        }
    }
}

fn shorten(text: &mut String) {
    if text.len() > SHORT_TEXT_BYTES {
        let end = (0..=SHORT_TEXT_BYTES).rfind(|&end| text.is_char_boundary(end));
        text.truncate(end.unwrap_or(0));
        text.push('…');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tests_past_the_limit_keep_only_the_start_of_their_messages() {
        let mut test = TestResult::skipped("1", true);
        test.checker_output = "€".repeat(1000);
        test.failure = Some(Box::default());
        let mut tests = vec![test; 3];
        limit_details(&mut tests, 7000);
        let kept =
            |test: &TestResult| (test.failure.is_some(), test.checker_output.chars().count());
        let kept: Vec<_> = tests.iter().map(kept).collect();
        assert_eq!(kept, [(true, 1000), (true, 1000), (false, 67)]);
    }
}
