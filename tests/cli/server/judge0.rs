//! The routes of the Judge0 API: their documents, their errors and their storage.

use serde_json::{Value, json};

use super::judge0_support::*;
use crate::support::*;

fn echo(more: Value) -> Value {
    submission(PYTHON, "print(input())", more)
}

#[test]
fn the_api_is_offered_only_with_its_flag() {
    let server = TestServer::start(folder(), "p -j 0 --languages python");
    with_token(&server, ADMIN_TOKEN).get("/languages").expect(404);
}

#[test]
fn a_submission_has_the_fields_and_types_of_judge0() {
    needs!("python3");
    on_both_databases("--languages python", |server| {
        let client = new_user(&server, "app", "contestant");
        let body = json!({"language_id": "71", "source_code": "print(input())", "stdin": "é\0"});
        let created = client.post("/submissions/?base64_encoded=false", &body).expect(201);
        assert_eq!(field_names(&created), ["token"]);
        let path = format!("/submissions/{}", text(&created["token"]));
        let brief = poll(|| Some(client.get(&path).expect(200)).filter(|it| !it["time"].is_null()));
        assert_eq!(
            field_names(&brief).join(" "),
            "stdout time memory stderr token compile_output message status"
        );

        let all = client.get(&format!("{path}/?fields=*")).expect(200);
        assert_eq!(field_names(&all).len(), 35);
        assert_fields(
            &all,
            json!({
                "status": {"id": 3, "description": "Accepted"}, "status_id": 3, "language_id": 71,
                "source_code": "print(input())", "stdin": "é\0", "stdout": "é\0\n", "stderr": null,
                "expected_output": null, "compile_output": null, "message": null, "exit_code": 0,
                "exit_signal": null, "cpu_time_limit": "5.0", "cpu_extra_time": "1.0",
                "wall_time_limit": "10.0", "memory_limit": 128_000, "stack_limit": 64_000,
                "max_processes_and_or_threads": 60, "max_file_size": 1024, "number_of_runs": 1,
                "enable_network": false, "callback_url": null, "additional_files": null,
            }),
        );
        assert!(text(&all["time"]).parse::<f64>().unwrap() > 0.0);
        assert!((1000..128_000).contains(&all["memory"].as_i64().unwrap()));
        assert!(text(&all["language"]["name"]).starts_with("Python (3."));
        let date = regex_lite::Regex::new(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$").unwrap();
        assert!(
            date.is_match(text(&all["created_at"])) && date.is_match(text(&all["finished_at"]))
        );

        let chosen = client.get(&format!("{path}?fields=status_id,stdout")).expect(200);
        assert_eq!(chosen, json!({"stdout": "é\0\n", "status_id": 3}));
        let refused = client.get(&format!("{path}?fields=a,stdout,b")).expect(400);
        assert_eq!(refused, json!({"error": "invalid fields: [a, b]"}));
    });
}

#[test]
fn bytes_that_are_not_text_need_base64() {
    needs!("python3");
    let server = start(None, "--languages python");
    let client = new_user(&server, "app", "contestant");
    let binary = submission(PYTHON, r"open(1, 'wb').write(b'\xff' * 48)", json!({}));
    let waited = client.post("/submissions?wait=true", &binary).expect(201);
    assert!(text(&waited["error"]).contains("use base64_encoded=true"));
    let token = text(&waited["token"]);
    client.get(&format!("/submissions/{token}")).expect(400);
    client.get(&format!("/submissions/batch?tokens={token}")).expect(400);
    let encoded = client.get(&format!("/submissions/{token}?base64_encoded=true")).expect(200);
    assert_eq!(encoded["stdout"], "/".repeat(60) + "\n////\n");

    let more = json!({"stdin": "aGk=", "expected_output": "aGk"});
    let in_base64 = submission(PYTHON, "cHJpbnQo\naW5wdXQoKSk=\n", more);
    let done = client.post("/submissions?wait=true&base64_encoded=true", &in_base64).expect(201);
    assert_eq!((&done["stdout"], &done["status"]["id"]), (&json!("aGkK\n"), &json!(3)));
}

#[test]
fn a_body_may_be_a_form_and_a_malformed_one_is_refused() {
    needs!("python3");
    let server = start(None, "--languages python");
    let client = new_user(&server, "app", "contestant");
    let form = client.with_header("content-type", "application/x-www-form-urlencoded");
    let fields = b"language_id=71&source_code=print(1+%2B+1)&wait=true";
    assert_eq!(form.send("POST", "/submissions", Some(fields)).expect(201)["stdout"], "2\n");
    let json_as_form = echo(json!({})).to_string();
    form.send("POST", "/submissions", Some(json_as_form.as_bytes())).expect(201);
    for malformed in ["{", "[1]", "null"] {
        client.send("POST", "/submissions", Some(malformed.as_bytes())).expect(400);
    }
    let errors = client.send("POST", "/submissions", Some(b"")).expect(422);
    assert_eq!(
        errors,
        json!({"language_id": ["can't be blank"], "source_code": ["can't be blank"]})
    );
}

#[test]
fn what_the_server_cannot_do_is_refused_by_field() {
    let server = start(None, "-j 0 --languages python");
    let client = new_user(&server, "app", "contestant");
    let more = json!({
        "enable_network": true, "callback_url": format!("{}/healthz", server.url),
        "additional_files": zip_of(&["link -> ../x"]), "memory_limit": 512_001,
    });
    assert_eq!(
        client.post("/submissions", &submission(C, "int main;", more)).expect(422),
        json!({
            "additional_files": ["`link` is a symbolic link"],
            "callback_url": ["setting callback is not allowed"],
            "enable_network": ["enabling network is not allowed"],
            "language_id": ["language with id 50 doesn't exist"],
            "memory_limit": ["must be less than or equal to 512000"],
        })
    );
}

#[test]
fn a_batch_keeps_its_order_and_reports_each_invalid_entry() {
    on_both_databases("-j 0 --languages python", |server| {
        let client = new_user(&server, "app", "contestant");
        let post =
            |entries: Value| client.post("/submissions/batch", &json!({"submissions": entries}));
        let entries = json!([echo(json!({"stdin": "a"})), {"language_id": 71}, echo(json!({}))]);
        let created = post(entries).expect(201);
        assert_eq!(created[1], json!({"source_code": ["can't be blank"]}));
        let (first, last) = (text(&created[0]["token"]), text(&created[2]["token"]));
        let path = format!("/submissions/batch?tokens={last},%00,{first}&fields=stdin,status_id");
        let expected =
            json!([{"stdin": null, "status_id": 1}, null, {"stdin": "a", "status_id": 1}]);
        assert_eq!(client.get(&path).expect(200), json!({"submissions": expected}));

        assert_eq!(list(&post(json!([{}, 7])).expect(422)).len(), 2);
        let too_few = json!({"error": "there should be at least one submission in a batch"});
        assert_eq!(post(json!([])).expect(400), too_few);
        assert_eq!(client.get("/submissions/batch").expect(400), too_few);
        let too_many = post(vec![echo(json!({})); 21].into()).expect(400);
        assert!(text(&too_many["error"]).ends_with("less than or equal to 20"));
    });
}

#[test]
fn a_batch_with_much_output_arrives_whole() {
    needs!("python3");
    let server = start(None, "--languages python");
    let client = new_user(&server, "app", "contestant");
    let source = "print(input() * 700000)";
    let batch =
        ["a", "b", "c", "d"].map(|letter| submission(PYTHON, source, json!({"stdin": letter})));
    for (letter, result) in ["a", "b", "c", "d"].iter().zip(run_batch(&client, &batch)) {
        assert!(result["stdout"] == letter.repeat(700_000) + "\n");
    }
}

#[test]
fn an_admin_lists_and_deletes_submissions() {
    needs!("python3");
    on_both_databases("-j 1 --languages python", |server| {
        let admin = with_token(&server, ADMIN_TOKEN);
        let done = ["a", "b", "c"].map(|line| run(&admin, &echo(json!({"stdin": line}))));
        let page = admin.get("/submissions?per_page=2&fields=stdout").expect(200);
        let meta = json!({
            "current_page": 1, "next_page": 2, "prev_page": null, "total_pages": 2, "total_count": 3,
        });
        assert_eq!(
            page,
            json!({"submissions": [{"stdout": "c\n"}, {"stdout": "b\n"}], "meta": meta})
        );
        assert_eq!(admin.get("/submissions?page=0").expect(400)["error"], "invalid page: 0");

        let path = format!("/submissions/{}", text(&done[1]["token"]));
        assert_eq!(admin.delete(&path).expect(200)["stdout"], "Ygo=\n");
        admin.get(&path).expect(404);
        admin.delete(&path).expect(404);
        let page = admin.get("/submissions?per_page=1&page=2").expect(200);
        assert_eq!(page["submissions"][0]["stdout"], "a\n");
        assert_fields(&page["meta"], json!({"next_page": null, "prev_page": 1, "total_count": 2}));

        let asleep = submit(&admin, &submission(PYTHON, "import time; time.sleep(99)", json!({})));
        let refused = admin.delete(&format!("/submissions/{asleep}")).expect(400);
        assert!(text(&refused["error"]).starts_with("submission cannot be deleted because"));
        let statistics = admin.get("/statistics").expect(200);
        assert_eq!(statistics["submissions"]["total"], 4);
        assert_eq!(field_names(&statistics["submissions"]["last_30_days"]).len(), 30);
        assert_eq!(statistics["languages"][0]["language"]["id"], 71);
        let accepted = json!({"status": {"id": 3, "name": "Accepted"}, "count": 3});
        assert_eq!(statistics["statuses"][0], accepted);
        assert!(number(&statistics["database"]["size_in_bytes"]) > 0.0);
    });
}

#[test]
fn a_finished_submission_is_deleted_when_it_is_old() {
    needs!("python3");
    on_both_databases("--languages python --judge0-keep 0.00001", |server| {
        let admin = with_token(&server, ADMIN_TOKEN);
        let path = format!("/submissions/{}", submit(&admin, &echo(json!({"stdin": "a"}))));
        poll(|| (admin.get(&path).status == 404).then_some(()));
        assert_eq!(admin.get("/submissions").expect(200)["meta"]["total_count"], 0);
        let statistics = admin.get("/statistics").expect(200);
        assert_eq!(statistics["statuses"][0]["status"]["name"], "Accepted");
    });
}

#[test]
fn a_wait_ends_when_the_server_stops_and_the_submission_stays() {
    let mut server = start(None, "-j 0 --languages python");
    let admin = with_token(&server, ADMIN_TOKEN);
    let waited = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| run(&admin, &echo(json!({}))));
        poll(|| (admin.get("/workers").expect(200)[0]["size"] == 1).then_some(()));
        server.stop();
        waiting.join().unwrap()
    });
    assert_eq!(waited["status"], json!({"id": 1, "description": "In Queue"}));
    server.restart();
    with_token(&server, ADMIN_TOKEN)
        .get(&format!("/submissions/{}", text(&waited["token"])))
        .expect(200);
}

#[test]
fn the_server_describes_itself_truthfully() {
    needs!("gcc");
    on_both_databases("-j 2 --languages c --max-backlog 7", |server| {
        let client = new_user(&server, "app", "contestant");
        let languages = client.get("/languages/").expect(200);
        assert_eq!(column(&languages, "id"), "48 49 50 75 103 110 89");
        let name = regex_lite::Regex::new(r"^C \((GCC|Clang) \d+\.\d+\.\d+\)$").unwrap();
        assert!(name.is_match(text(&languages[0]["name"])), "{languages}");
        assert_eq!(client.get("/languages/all").expect(200)[0]["is_archived"], false);
        assert_eq!(client.get("/languages/50").expect(200)["source_file"], "main.c");
        client.get("/languages/71").expect(404);

        let config = client.get("/config_info").expect(200);
        assert_eq!(field_names(&config).len(), 39);
        let expected = json!({
            "allow_enable_network": false, "enable_callbacks": false, "max_queue_size": 7,
            "max_submission_batch_size": 7, "max_cpu_time_limit": 15.0, "max_max_file_size": 4096,
        });
        assert_fields(&config, expected);
        let last_status = json!({"id": 14, "description": "Exec Format Error"});
        assert_eq!(client.get("/statuses").expect(200)[13], last_status);
        assert_eq!(client.get("/about").expect(200)["version"], "1.13.1");
        assert_eq!(client.get("/version").body, "1.13.1");
        let idle = || Some(client.get("/workers").expect(200)).filter(|it| it[0]["idle"] == 2);
        assert_fields(
            &poll(idle)[0],
            json!({"size": 0, "available": 2, "working": 0, "failed": 0}),
        );
    });
}

#[test]
fn a_wait_gives_the_token_if_the_database_fails() {
    needs!("python3");
    let Some(postgres) = TestPostgres::start() else { return };
    let server = start(Some(&postgres.url()), "-j 0 --languages python");
    let client = with_token(&server, ADMIN_TOKEN);
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| run(&client, &echo(json!({}))));
        let stored = || postgres.sql("SELECT token FROM judge0_submissions").trim().to_owned();
        let token = poll(|| Some(stored()).filter(|token| !token.is_empty()));
        // The restart makes the server look at the judging again, which then fails.
        postgres.sql("ALTER TABLE judgings RENAME TO gone");
        postgres.restart();
        assert_eq!(waiting.join().unwrap(), json!({"token": token}));
    });
}
