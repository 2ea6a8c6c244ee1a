//! The page of `verify`.

use crate::support::*;

const FOLDER: &str = "solutions/from_the_second_round_of_the_regional_contest/first_attempt";
const TEST: &str = "generated_with_the_default_settings";

/// Returns a folder with `verify.html`, for a problem with a reference, groups and long names.
fn verified_problem() -> TestDir {
    let dir = TestDir::with_problem(&format!(
        "reference: r.sh
limits: {{time: 200ms, wall: 60s}}
languages: {{python: {{time_factor: 5}}}}
groups: [{{name: small, points: 30}}, {{name: large, points: 70}}]
tests:
  - {{name: {TEST}_11, input: 1 2, group: small}}
  - {{name: {TEST}_22, input: 2 2, group: small}}
  - {{name: {TEST}_33, input: 3 2, group: large}}
solutions:
  - {{file: {FOLDER}_right.py}}
  - {{file: {FOLDER}_slow.sh, expect: TLE}}
  - {{file: {FOLDER}_wrong.sh, expect: WA}}"
    ));
    dir.write("p/r.sh", SUM_SH);
    dir.write(&format!("p/{FOLDER}_right.py"), "print(sum(map(int, input().split())))");
    dir.write(&format!("p/{FOLDER}_slow.sh"), faulty_sum("3) while :; do :; done;;"));
    dir.write(&format!("p/{FOLDER}_wrong.sh"), faulty_sum("1) exit;;"));
    dir.ojudge("verify p --html verify.html").assert_exit(0);
    dir
}

#[test]
fn the_page_has_the_reference_groups_limits_and_runs_that_were_cut_off() {
    needs!("chromium", "python3");
    let dir = verified_problem();
    let mut browser = Browser::open(&dir, "verify.html");
    browser.assert_fits_screens("verify");
    assert_eq!(browser.text("h2 + p"), "3 tests · time limit 200 ms · 1 s for python");
    assert_eq!(browser.texts(".spans th"), ["small", "large"]);
    assert_eq!(browser.evaluate("$$('.spans th').map((e) => e.colSpan).join()"), "2,1");
    assert_eq!(browser.texts(".groups td"), ["AC 30", "AC 70", "AC 30", "TLE 0", "WA 0", "AC 70"]);
    assert_eq!(browser.text(".plot tbody .tail"), "the reference");
    assert_eq!(browser.texts(".plot small")[1], "python, limit 1 s");
    let count_marks = "$$('.plot tbody tr').map((row) =>
        ['circle', 'path'].map((shape) => row.querySelectorAll(shape).length)).join(' ')";
    assert_eq!(browser.evaluate(count_marks), "3,0 3,0 2,1 3,0");
    assert!(text(&browser.evaluate("$('.plot path').textContent")).contains("TLE, cut off after"));
    let slowest = browser.texts(".plot td.number");
    let is_open_ended: Vec<bool> = slowest.iter().map(|time| time.starts_with('>')).collect();
    assert_eq!(is_open_ended, [false, false, true, false]);
}

#[test]
fn long_names_lose_their_start_and_keep_their_end() {
    needs!("chromium", "python3");
    let dir = verified_problem();
    let mut browser = Browser::open(&dir, "verify.html");
    // For each name that is too long, this says whether its first and last characters are in its box.
    let script = "$$('.tail').filter((name) => name.textContent.length > 30).map((name) => {
        const box = name.getBoundingClientRect();
        const text = name.firstChild.firstChild;
        return [0, text.length - 1].map((index) => {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + 1);
            const {x, y, width, height} = range.getBoundingClientRect();
            const [middleX, middleY] = [x + width / 2, y + height / 2];
            return box.left < middleX && middleX < box.right && box.top < middleY && middleY < box.bottom;
        }).join();
    })";
    for screen in [DESKTOP, PHONE] {
        browser.resize(screen);
        assert_eq!(list(&browser.evaluate(script)), ["false,true"; 12], "{screen:?}");
    }
}
