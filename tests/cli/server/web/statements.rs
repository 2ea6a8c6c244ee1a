//! The statement on a problem's page, and the files that belong to it.

use serde_json::json;

use crate::server::contests::setup::*;
use crate::support::*;

const DRAWING: &str = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";

#[test]
fn a_statement_and_its_files_are_shown_from_the_start_and_can_be_corrected() {
    on_sqlite_and_postgres(|database| {
        let dir = contest_folder(&starting_in(60));
        dir.write("spring/a/statement.md", "# Apples\nAdd $a^2$. ![Tree](<img/a tree.svg>)");
        dir.write("spring/a/img/a tree.svg", DRAWING);
        dir.write_files("spring/a", &["statement.pdf: %PDF", "unused.png: secret"]);
        let server = TestServer::start_on(dir, database, "spring --languages sh -j 0");
        let (team, _) = WebClient::new_user(&server, "team1", "contestant");
        let image = "/contests/spring/problems/a/files/img/a%20tree.svg";
        for path in
            [image, "/problems/a/files/statement.pdf", "/problems/spring%2Fa/files/statement.pdf"]
        {
            assert_eq!(team.get(path).status, 404, "{path}");
        }

        change_contest(&server, &starting_in(-1));
        let page = team.page("/contests/spring/problems/a");
        assert!(page.contains("<msup>") && page.contains(&format!("src=\"{image}\"")), "{page}");
        assert_eq!(WebClient::anonymous(&server).get(image).status, 303);
        assert_eq!(team.get("/contests/spring/problems/a/files/unused.png").status, 404);
        let reply = team.get(image);
        assert_eq!((reply.header("content-type"), &*reply.body), (Some("image/svg+xml"), DRAWING));
        assert!(reply.header("content-security-policy").unwrap().starts_with("sandbox;"));
        let pdf = team.get("/contests/spring/problems/a/files/statement.pdf");
        assert_eq!(pdf.header("content-type"), Some("application/pdf"));
        assert!(!pdf.header("content-security-policy").unwrap().contains("sandbox"));

        let again = team.with_cookies().with_header("if-none-match", reply.header("etag").unwrap());
        assert_eq!(again.get(image).status, 304);
        server.dir.write("spring/a/img/a tree.svg", "<svg/>");
        server.dir.edit("spring/a/statement.md", "Add", "Multiply");
        change_contest(&server, &starting_in(-1));
        assert_eq!(again.get(image).body, "<svg/>");
        assert!(team.page("/contests/spring/problems/a").contains("Multiply"));
    });
}

#[test]
fn an_attachment_is_only_saved_and_the_setter_is_warned_of_what_is_left_out() {
    let dir = TestDir::new();
    dir.write_languages_yaml(crate::server::site::SHELL_LANGUAGE);
    dir.write_files(
        "p",
        &[
            "problem.yaml: limits: {time_limit: 1}",
            "data/secret/1.in: 1",
            "data/secret/1.ans: 1",
            "attachments/tool.html: <script>alert(1)</script>",
            r"statement/problem.en.md: $\nonsense$ ![](gone.png)",
        ],
    );
    let server = TestServer::start(dir, "p --languages sh -j 0");
    let report = server.admin().post("/api/v1/problems/reload", &json!({})).expect(200);
    let warnings = report["problems"][0]["warnings"].to_string();
    assert!(warnings.contains("image `gone.png`") && warnings.contains("nonsense"), "{warnings}");

    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    let reply = team.get("/problems/p/files/attachments/tool.html");
    assert_eq!(reply.header("content-type"), Some("application/octet-stream"));
    assert!(reply.header("content-disposition").unwrap().starts_with("attachment;"));
}

#[test]
fn the_api_gives_the_notes_in_a_statement_only_to_judges() {
    let plain_latex = "\\begin{document}\n5\\% \\verb|%| \\url{a%20}\n\\end{document}\n";
    let plain_markdown = "\\(x\\) `<!-- code -->` \\<!-- a\n\n\\[y\\]\n";
    let latex = "a% secret\nb\\iffalse secret\\fi \\begin{comment}secret\\end{comment}c\
        \\begin {solution}% \\end{solution}\nsecret\\end{solution}d\
        \\begin{tutorial}{Sum}secret\\end{tutorial}\\end{document}\nsecret";
    let cases = [
        ("a", "tex", plain_latex, plain_latex),
        ("b", "md", plain_markdown, plain_markdown),
        ("c", "tex", latex, "ab cd\\end{document}\n"),
        ("d", "md", "a <!-- secret\n\nsecret -->\\(x\\)<!-- secret", "a \\(x\\)"),
    ];
    let dir = TestDir::new();
    dir.write_languages_yaml(crate::server::site::SHELL_LANGUAGE);
    for (name, ending, written, _) in cases {
        dir.write(&format!("{name}/problem.yaml"), "format: 1\ntests: [{input: 1, output: 1}]");
        dir.write(&format!("{name}/statement.{ending}"), written);
    }
    let server = TestServer::start(dir, "a b c d --languages sh -j 0");
    let (browser, team) = WebClient::new_user(&server, "team1", "contestant");
    let judge = server.make_user("judge1", "judge");
    for (name, _, written, public) in cases {
        let path = format!("/api/v1/problems/{name}");
        assert_eq!(team.get(&path).expect(200)["statement"], public);
        assert_eq!(judge.get(&path).expect(200)["statement"], written);
        assert!(!browser.page(&format!("/problems/{name}")).contains("secret"));
    }
}
