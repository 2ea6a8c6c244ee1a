//! The pages in a real browser.

use crate::support::*;

const HOSTILE: &str = "<img src=x onerror=console.error(1)>\"'&amp;";

/// Opens `page`, runs `script` at its end, and gives all that reached the console.
fn console(desk: &Desk, page: &str, script: &str) -> Vec<String> {
    let probed = page.replace(".html", ".probed.html");
    desk.write(&probed, format!("{}<script>{script}</script>", desk.read(page)));
    let mut browser = desk.spawnable("chromium");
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
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", desk.outside("browser").display()));
    let ran = Ran::from(browser.arg(desk.path(&probed)).output().unwrap()).exits(0);
    let messages = ran.stderr.lines().filter(|line| line.contains(":CONSOLE"));
    messages
        .map(|line| line.split_once("] \"").unwrap().1.rsplit_once("\", source").unwrap().0.into())
        .collect()
}

fn class() -> Desk {
    let desk = Desk::with_problem(
        "tests: [{input: 1 2, output: 3, sample: true}, {input: 2 2, output: 4}]\nsolutions: [{file: a.sh}]",
    );
    desk.write("in/Zoë.sh", SUM_SH).write("in/ann.sh", "echo 3").write("in/bob.txt", "");
    for file in [format!("in/{HOSTILE}.sh"), "p/a.sh".into()] {
        desk.write(
            &file,
            "echo '</pre></script><script>console.error(2)</script>' | tee /dev/stderr; exit 1",
        );
    }
    desk.ojudge("grade p --submissions in --out out").exits(0);
    desk
}

#[test]
fn the_table_sorts_and_filters() {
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
    let desk = class();
    let printed = console(&desk, "out/index.html", script);
    assert_eq!(
        printed[..8],
        [
            "Zoë,ann,<img,bob",
            "<img,bob,ann,Zoë",
            "<img,ann,bob,Zoë",
            "Zoë",
            "<img,ann,bob,Zoë",
            "bob",
            "1 of 4 shown",
            HOSTILE
        ]
    );
    assert!(
        printed.len() == 9
            && desk.path("out").join(printed[8].strip_suffix("#p1").unwrap()).exists(),
        "{printed:?}"
    );
}

#[test]
fn no_page_runs_what_a_contestant_wrote_or_outgrows_a_phone() {
    needs!("chromium");
    let desk = class();
    desk.ojudge("run p p/a.sh --html run.html").exits(1);
    desk.ojudge("verify p --html verify.html").exits(1);
    let page = "_img src=x onerror=console.error(1)__'&amp;.html";
    let script =
        "console.log(document.images.length, document.documentElement.scrollWidth <= innerWidth)";
    for page in [
        "run.html".into(),
        "verify.html".into(),
        "out/index.html".into(),
        format!("out/details/{page}"),
        format!("out/feedback/{page}"),
    ] {
        assert_eq!(console(&desk, &page, script), ["0 true"], "{page}");
    }
}
