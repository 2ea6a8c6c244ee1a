//! Compares the translated validators with ojudge's own, on drawn inputs and on changed ones.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use crate::input_format::{InputFormat, InputSize, Random};
use crate::model::Data;

/// A group's name is text, whatever is in it.
const GROUP: &str = "it's \"a\"\n\\ é";

/// Between them, these declarations use every form. Each has a condition for the group.
const FORMATS: [(&str, &str); 16] = [
    ("n:0..6; a[n]:-9..9; b[n]:1..9 sorted c[n]:1..9 distinct", "a % 2 == 0 or n < 3"),
    ("n:1..5; p[n]:permutation; q[n]:permutation from 0", "p != 3 and sum(q) > 0"),
    ("n:1..4 m:0..3; repeat n: row[m]:{.#}; c:{a-c;} s[0..3]:{é\\}\\\\^\\-]\"}", "len(s) != 2"),
    ("t:1..3\nrepeat t:\n  n:1..5 k:1..(n+1)/2\n  repeat k: l:1..n r:l..n", "r - l < 2"),
    ("a:-9..9 b:-9..9 where not (a == 0 or b % a == 1) and b/a < 3-(a-b)*-1", "b % (a+1) == 0"),
    ("a:-3..3 b:-1..130 c:min(a,0)..max(a^b,1)", "a*(b+1) != 2"),
    ("a:0..1e37 b:0..9 where a*b > 5", "a - b < 1e30"),
    ("x:-1.5..1.5 decimals 2 n:0..3; y[n]:x..2 decimals 1 sorted", "x*x < 0.5 and y != 1"),
    ("n:1..6; tree n w:1..9; tree n from 0", "w <= n"),
    ("n:0..4 m:0..5; graph n m", "m >= n"),
    ("n:1..5 m:0..7; graph n m simple connected u:1..3 v:1..3 where u <= v", "m == n - 1"),
    ("n:1..5 m:0..6; graph n m directed simple; graph n m directed acyclic connected", "n > 2"),
    ("n:1..6 m:0..4; graph n m acyclic from 0 w:0..3", "sum(w) <= 4"),
    ("t:1..3; repeat t: (n:1..4; a[n]:0..5; where sum(a) <= 9); where sum(n) <= 7", "sum(n*n) < 9"),
    ("t:1..2; repeat t: (k:1..3; repeat k: s[1..3]:{ab}; where sum(len(s)) <= 5)", "k < 3"),
    ("if:0..3 len:0..2 _:1..2 é:0..if; reader[len]:1..3; repeat 1e30: repeat 0: x:1..2", "é < _"),
];

/// It is given the validator's path, and a list of inputs with their arguments. It prints the faults.
const DRIVER: &str = "
import json, runpy, sys
program = runpy.run_path(sys.argv[1])
cases = json.load(sys.stdin)
faults = [program['find_fault'](program['read_input'], bytes(data), groups) for data, groups in cases]
json.dump(faults, sys.stdout)
";

const TOKENS: [&[u8]; 24] = [
    b"0",
    b"1",
    b"2",
    b"3",
    b"4",
    b"7",
    b"-1",
    b"-0",
    b"01",
    b"+1",
    b"1.0",
    b"0.50",
    b"-0.0",
    b"1.",
    b".5",
    b"1.255",
    b"1e0",
    b"1_0",
    b"a",
    b"\xd9\xa1",
    b"\xff",
    b"",
    b"1\r",
    b"\x0c1",
];

/// Makes one small change to a token or a line.
fn mutated(input: &str, random: &mut Random) -> Vec<u8> {
    let tokens_of = |line: &str| line.split(' ').map(|token| token.as_bytes().to_vec()).collect();
    let mut lines: Vec<Vec<Vec<u8>>> = input.split('\n').map(tokens_of).collect();
    let [line, other] = [(); 2].map(|()| random.below(lines.len()));
    let token = random.below(lines[line].len());
    match random.below(12) {
        0 => _ = lines.remove(line),
        1 => lines.insert(line, lines[other].clone()),
        2 | 3 => lines[line] = lines[other].clone(),
        4 => lines[line].reverse(),
        5 => _ = lines[line].remove(token),
        6 => lines[line].insert(token, TOKENS[random.below(TOKENS.len())].to_vec()),
        7 | 8 => lines[line][token] = TOKENS[random.below(TOKENS.len())].to_vec(),
        _ => lines[line][token] = random.between(0, 6).to_string().into_bytes(),
    }
    lines.iter().map(|tokens| tokens.join(&b' ')).collect::<Vec<_>>().join(&b'\n')
}

fn is_accepted_without_warning(format: &InputFormat, input: &[u8]) -> bool {
    let outcome = format.validate(&Data::from(input.to_vec()), None).unwrap();
    outcome.is_ok_and(|valid| valid.whitespace_warning.is_none())
}

/// Runs Python with `before`, the path of the translated validator, and `after` as its arguments.
fn run_python(program: &str, before: &[&str], after: &[&str], stdin: &[u8]) -> Output {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(program.as_bytes()).unwrap();
    let mut child = Command::new("python3")
        .args(["-W", "error"].iter().chain(before))
        .arg(file.path())
        .args(after)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("this test needs python3");
    // If the program has failed already, its stderr says why.
    _ = child.stdin.take().unwrap().write_all(stdin);
    child.wait_with_output().unwrap()
}

#[test]
fn the_translation_accepts_exactly_what_ojudge_accepts_without_a_warning() {
    for (seed, (text, condition)) in (0..).zip(FORMATS) {
        let format = InputFormat::parse(text).unwrap();
        let restricted = format.restricted(condition).unwrap();
        // The last declaration has too many repetitions to be drawn as it is.
        let drawable = InputFormat::parse(&text.replace("1e30", "1")).unwrap();
        let sources = [drawable.restricted(condition).unwrap(), drawable];
        let random = &mut Random::new(seed, 0);
        let mut cases = Vec::new();
        for number in 1..=30 {
            let input =
                sources[number % 2].draw(InputSize::for_test(number as u64), random).unwrap();
            let mut inputs: Vec<Vec<u8>> = (0..20).map(|_| mutated(&input, random)).collect();
            inputs.push(input.into_bytes());
            for input in inputs {
                cases.extend([(input.clone(), vec![]), (input, vec![GROUP])]);
            }
        }

        let program = format.python_validator(&[(GROUP, condition)]).unwrap();
        let output =
            run_python(&program, &["-c", DRIVER], &[], &serde_json::to_vec(&cases).unwrap());
        assert!(output.status.success(), "{text}: {}", String::from_utf8_lossy(&output.stderr));
        let faults: Vec<Option<String>> = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(faults.len(), cases.len());
        let mut accepted = [0, 0];
        for ((input, groups), fault) in cases.iter().zip(faults) {
            let expected = is_accepted_without_warning([&format, &restricted][groups.len()], input);
            let input = String::from_utf8_lossy(input);
            assert_eq!(fault.is_none(), expected, "{text} {groups:?} on {input:?}: {fault:?}");
            accepted[groups.len()] += usize::from(expected);
        }
        let [plain, in_group] = accepted;
        assert!(
            0 < in_group && in_group < plain && plain < cases.len() / 2,
            "{text}: {accepted:?}"
        );
    }
}

#[test]
fn the_program_follows_the_icpc_protocol_and_checks_the_groups_that_it_is_given() {
    let format = InputFormat::parse("n:1..999").unwrap();
    let program = format.python_validator(&[("small", "n <= 100"), ("odd", "n % 2 == 1")]).unwrap();
    let output = run_python(&program, &[], &["odd", "--other"], b"101\n");
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(42), &b""[..]));
    let output = run_python(&program, &[], &["odd", "small"], b"101\n");
    assert_eq!(output.status.code(), Some(43));
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(message, "line 1: `n <= 100` does not hold, which the group small requires\n");
}
