//! The cookies of the pages, their limits and their log. roles.rs checks each page's own protection.

use super::accounts::assert_page;
use crate::server::common::*;
use crate::support::*;

#[test]
fn cookies_are_hidden_from_scripts_and_other_sites_and_are_secure_over_https() {
    let server = idle_server("");
    let visitor = WebClient::anonymous(&server);
    visitor.page("/sign-in");
    let (token, password) = (visitor.form_token(), text(&server.greeting["admin_password"]));
    let form = format!("form_token={token}&name=admin&password={password}");
    for (scheme, secure) in [("http", ""), ("https", " Secure;")] {
        let through_proxy = |client: TestClient| client.with_header("x-forwarded-proto", scheme);
        let first_visit = through_proxy(server.anonymous()).get("/sign-in");
        let sign_in =
            through_proxy(visitor.with_cookies()).send("POST", "/sign-in", Some(form.as_bytes()));
        for reply in [first_visit, sign_in] {
            let (_, attributes) = reply.header("set-cookie").unwrap().split_once("; ").unwrap();
            assert_eq!(attributes, format!("HttpOnly; SameSite=Lax;{secure} Path=/"));
        }
    }
}

#[test]
fn a_visitor_who_has_not_signed_in_cannot_send_a_large_form() {
    let server = idle_server("");
    let visitor = WebClient::anonymous(&server);
    visitor.page("/sign-in");
    let reply = visitor.post("/sign-in", &[("name", "admin"), ("password", &"x".repeat(20_000))]);
    assert_page(&reply, 413, &["16 KiB"]);
}

#[test]
fn a_wrong_address_or_method_gives_a_page_that_knows_who_is_signed_in() {
    let server = idle_server("");
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    assert_page(&team.get("/nothing"), 404, &["<bdi>team1</bdi>", "no page at this address"]);
    assert_page(&team.get("/sign-out"), 405, &["<bdi>team1</bdi>"]);
}

#[test]
fn the_log_has_the_path_of_a_page_without_its_query() {
    let server = idle_server("");
    let visitor = WebClient::anonymous(&server);
    visitor.page("/sign-in?next=/hidden");
    visitor.get("/submissions/hidden");
    wait_until("both are logged", || log_lines(&server, "request").len() == 2);
    assert_eq!(log_lines(&server, "request")[0]["path"], "/sign-in");
    assert!(!server.log().contains("hidden"));
}
