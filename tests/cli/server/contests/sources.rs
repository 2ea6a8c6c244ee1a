//! The zip of a contest's sources, as `grade` reads it.

use std::io::Read;

use serde_json::{Value, json};

use super::setup::*;
use crate::support::*;

/// `preset` takes the same files as `sh`, and has read the input when its program begins.
const LANGUAGES: &str = "
languages:
  sh: {extensions: [sh], tools: [sh], run: ['{tool}', '{build}/{main}'], processes: 8}
  preset:
    sources: [sh]
    tools: [sh]
    run: ['{tool}', -c, 'read a b; . \"$0\"', '{build}/{main}']
    processes: 8
";

fn graded(dir: &TestDir, arguments: &str) -> Vec<String> {
    let command = format!("grade {arguments} --submissions sources.zip --out out");
    dir.ojudge(&command).assert_exit(0);
    let report: Value = serde_json::from_str(&dir.read("out/results.json")).unwrap();
    let mut lines = Vec::new();
    for row in list(&report["contestants"]) {
        let results = field(row, "results");
        assert!(list(results).iter().all(|result| result["review"].is_null()), "{row:#}");
        lines.push(format!("{}: {}", text(&row["contestant"]), column(results, "verdict")));
    }
    lines
}

#[test]
fn grade_reads_every_attempt_with_its_author_problem_and_language() {
    let dir = contest_folder(&starting_in(-60));
    dir.write_languages_yaml(LANGUAGES);
    let server = TestServer::start(dir, "spring --languages sh,preset");
    for name in ["team1", ".Zoë: 100%", "a", "idle"] {
        server.make_user(name, "contestant");
    }
    let time = minutes_from_now(-10);
    let submit = |user: &str, problem: &str, language: &str, files: &[(&str, &str)]| {
        let file = |(name, content): &(&str, &str)| json!({"name": name, "content": content});
        let request = json!({
            "contest": "spring", "problem": problem, "language": language, "user": user,
            "submitted_at": time, "files": files.iter().map(file).collect::<Value>(),
        });
        server.admin().post("/api/v1/submissions", &request).expect(202);
    };
    submit("team1", "a", "sh", &[("a.sh", RIGHT)]);
    submit("team1", "b", "sh", &[("a.txt", RIGHT)]);
    submit("team1", "a", "sh", &[("other.sh", WRONG)]);
    submit(".Zoë: 100%", "b", "preset", &[(".b", "echo $((a + b))")]);
    submit("a", "a", "sh", &[("src/main.sh", RIGHT), ("notes.txt", "none")]);
    submit_in_contest(&server.admin(), "a", RIGHT);

    let path = "/contests/spring/sources.zip";
    assert_eq!(WebClient::new_user(&server, "late", "contestant").0.get(path).status, 403);
    let (judge, _) = WebClient::new_user(&server, "judge", "judge");
    let mut zip = Vec::new();
    judge.with_cookies().stream(path).read_to_end(&mut zip).unwrap();
    let dir = &server.dir;
    dir.write("sources.zip", zip);

    let others = [
        ".Zoë: 100%: missing AC",
        "a: AC missing",
        "idle: missing missing",
        "late: missing missing",
    ];
    assert_eq!(graded(dir, "spring"), [&others[..], &["team1: WA AC"]].concat());
    dir.write("best.yaml", "format: 1\nproblems: [spring]\nattempts: best");
    assert_eq!(graded(dir, "--config best.yaml"), [&others[..], &["team1: AC AC"]].concat());
    assert_eq!(graded(dir, "spring/a")[0], ".Zoë: 100%: missing");
    dir.ojudge("grade spring/a --submissions sources.zip --dry-run")
        .assert_exit(0)
        .assert_prints("the submissions for `b` are not graded");
}
