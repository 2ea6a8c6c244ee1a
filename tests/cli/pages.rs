//! The HTML reports in a real browser.

use crate::support::*;

/// A contestant's name that would run a script if a page did not escape it.
const HOSTILE_NAME: &str = "<img src=x onerror=console.error(1)>\"'&amp;";

/// Opens `page` in Chromium with `script` added at its end, and returns every message that reached
/// the console.
fn console_messages(dir: &TestDir, page: &str, script: &str) -> Vec<String> {
    let page_with_script = page.replace(".html", ".probed.html");
    dir.write(&page_with_script, format!("{}<script>{script}</script>", dir.read(page)));
    let mut browser = dir.command("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--enable-logging=stderr",
        "--window-size=500,800",
        "--dump-dom",
    ]);
    // The pages need no network, and the browser gets none.
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]);
    // Chromium refuses to start as root with its own sandbox on.
    if rustix::process::geteuid().is_root() {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", dir.sibling_path("browser").display()));
    let output = capture(browser.arg(dir.path(&page_with_script))).assert_exit(0);

    // A message is logged as `[...:CONSOLE...] "MESSAGE", source: ...`.
    let mut messages = Vec::new();
    for line in output.stderr.lines().filter(|line| line.contains(":CONSOLE")) {
        let (_, rest) = line.split_once("] \"").unwrap();
        let (message, _) = rest.rsplit_once("\", source").unwrap();
        messages.push(message.to_owned());
    }
    messages
}

/// Returns a folder with a graded class. One contestant has a hostile name, and a program that
/// prints markup. The problem's own solution `a.sh` prints the same.
fn graded_class() -> TestDir {
    let dir = TestDir::with_problem(
        "tests: [{input: 1 2, output: 3, sample: true}, {input: 2 2, output: 4}]\nsolutions: [{file: a.sh}]",
    );
    dir.write("in/Zoë.sh", SUM_SH);
    dir.write("in/ann.sh", "echo 3");
    dir.write("in/bob.txt", "");
    let prints_markup =
        "echo '</pre></script><script>console.error(2)</script>' | tee /dev/stderr; exit 1";
    dir.write(&format!("in/{HOSTILE_NAME}.sh"), prints_markup);
    dir.write("p/a.sh", prints_markup);
    dir.ojudge("grade p --submissions in --out out").assert_exit(0);
    dir
}

#[test]
fn the_table_of_grades_can_be_sorted_and_filtered() {
    needs!("chromium");
    let script = r#"
        const $ = (selector) => document.querySelector(selector);
        const show = () => console.log([...$('#grades').tBodies[0].rows].filter((row) => row.offsetParent).map((row) => row.cells[0].innerText.slice(0, 4)).join());
        const set = (id, value, event) => { $(id).value = value; $(id).dispatchEvent(new Event(event)); show(); };
        for (const column of [3, 3, 1]) { $(`#grades th:nth-child(${column}) button`).click(); show(); }
        set('#name', 'ZOE', 'input'); set('#name', '', 'input'); set('#verdict', 'missing', 'change');
        console.log($('#count').value);
        console.log($('#grades tbody th').textContent);
        console.log(decodeURIComponent($('#grades td a').getAttribute('href')));"#;
    let dir = graded_class();
    let messages = console_messages(&dir, "out/index.html", script);
    assert_eq!(messages.len(), 9, "{messages:?}");
    assert_eq!(
        messages[..8],
        [
            "Zoë,ann,<img,bob", // Sorted by the total.
            "<img,bob,ann,Zoë", // Sorted the other way.
            "<img,ann,bob,Zoë", // Sorted by name.
            "Zoë",              // Filtered by name.
            "<img,ann,bob,Zoë", // Not filtered.
            "bob",              // Filtered by verdict.
            "1 of 4 shown",
            HOSTILE_NAME
        ]
    );
    let linked_page = messages[8].strip_suffix("#p1").unwrap();
    assert!(dir.path("out").join(linked_page).is_file(), "{linked_page}");
}

#[test]
fn no_page_runs_what_a_contestant_wrote_or_is_wider_than_a_phone() {
    needs!("chromium");
    let dir = graded_class();
    dir.ojudge("run p p/a.sh --html run.html").assert_exit(1);
    dir.ojudge("verify p --html verify.html").assert_exit(1);
    let hostile_page = "_img src=x onerror=console.error(1)__'&amp;.html";
    let script =
        "console.log(document.images.length, document.documentElement.scrollWidth <= innerWidth)";
    for page in [
        "run.html",
        "verify.html",
        "out/index.html",
        &format!("out/details/{hostile_page}"),
        &format!("out/feedback/{hostile_page}"),
    ] {
        assert_eq!(console_messages(&dir, page, script), ["0 true"], "{page}");
    }
}
