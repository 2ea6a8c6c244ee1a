//! `init`, `schema` and `completions`.

use serde_json::{Value, json};

use crate::support::*;

const TEMPLATES: [&str; 4] = ["plain", "checker", "interactive", "exercise"];

#[test]
fn each_template_verifies_without_warnings() {
    needs!("python3");
    for kind in TEMPLATES {
        let dir = TestDir::new();
        dir.ojudge(&format!("init new/p --kind {kind}")).assert_exit(0);
        let report = dir.ojudge("verify new/p --json").assert_exit(0).json();
        assert_eq!(report["problems"][0]["warnings"], json!([]));
    }
}

#[test]
fn init_overwrites_nothing() {
    for kind in TEMPLATES {
        let dir = TestDir::new();
        dir.ojudge(&format!("init new/p --kind {kind}")).assert_exit(0);
        dir.write("new/p/problem.yaml", "mine");
        dir.ojudge("init new/p").assert_exit(2).assert_prints("exists already");
        assert_eq!(dir.read("new/p/problem.yaml"), "mine");
    }
}

fn schema() -> Value {
    serde_json::from_str(&TestDir::new().ojudge("schema").assert_exit(0).stdout).unwrap()
}

#[test]
fn the_schema_has_the_keys_that_the_loader_has() {
    let schema = schema();
    let keys = field_names(&schema["properties"]).join(", ");
    TestDir::with_problem("zzz: 1")
        .ojudge("show p")
        .assert_exit(2)
        .assert_prints(&format!("the keys here are {keys}\n"));
    assert_eq!(schema["required"], json!(["tests"]));
    assert_eq!(schema["additionalProperties"], false);
}

#[test]
fn the_schema_allows_a_number_as_a_tests_output() {
    let schema = schema();
    let types = &schema["definitions"]["TestEntry"]["properties"]["output"]["type"];
    assert!(list(types).contains(&json!("number")), "{types}");
}

#[test]
fn completions_cover_the_usual_shells() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let dir = TestDir::new();
        dir.ojudge(&format!("completions {shell}")).assert_exit(0).assert_prints("input-format");
    }
}

#[test]
fn completions_can_be_printed_as_json() {
    let document = TestDir::new().ojudge("completions bash --json").assert_exit(0).json();
    assert!(text(&document["script"]).contains("input-format"));
}
