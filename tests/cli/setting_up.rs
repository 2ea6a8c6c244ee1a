//! `init`, `schema` and `completions`.

use crate::support::*;

#[test]
fn each_template_verifies_at_once_and_overwrites_nothing() {
    needs!("python3");
    for kind in ["plain", "checker", "interactive"] {
        let desk = Desk::new();
        desk.ojudge(&format!("init new/p --kind {kind}")).exits(0);
        let report = desk.ojudge("verify new/p --json").exits(0).json();
        assert_eq!(report["problems"][0]["warnings"], serde_json::json!([]));
        desk.write("new/p/problem.yaml", "mine")
            .ojudge("init new/p")
            .exits(2)
            .says("exists already");
        assert_eq!(desk.read("new/p/problem.yaml"), "mine");
    }
}

#[test]
fn the_schema_has_the_keys_that_the_loader_has() {
    let desk = Desk::with_problem("zzz: 1");
    let schema: serde_json::Value =
        serde_json::from_str(&desk.ojudge("schema").exits(0).stdout).unwrap();
    let keys: Vec<&str> =
        schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    desk.ojudge("show p").exits(2).says(&format!("the keys here are {}\n", keys.join(", ")));
    assert_eq!(
        (&schema["required"], &schema["additionalProperties"]),
        (&serde_json::json!(["tests"]), &false.into())
    );
    assert!(
        schema["definitions"]["TestEntry"]["properties"]["output"]["type"]
            .to_string()
            .contains("number")
    );
}

#[test]
fn completions_cover_the_usual_shells() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Desk::new().ojudge(&format!("completions {shell}")).exits(0).says("input-format");
    }
}
