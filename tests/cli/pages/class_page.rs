//! The table of grades: sorting, filters, going from one submission to the next, and its layout.

use super::classes::class_with_accents;
use crate::support::*;

/// Returns the first names in the rows that are shown.
fn shown(browser: &mut Browser) -> String {
    let names = browser.texts("#grades tbody th");
    let first_names: Vec<&str> = names.iter().map(|name| name.split(' ').next().unwrap()).collect();
    first_names.join(" ")
}

#[test]
fn the_filter_ignores_word_order_apostrophes_and_accents() {
    needs!("chromium");
    let dir = class_with_accents();
    let mut browser = Browser::open(&dir, "out/index.html");
    for (typed, found) in [
        ("zak lukasz", "Łukasz"),
        ("Żak, ŁUKASZ", "Łukasz"),
        ("orsted soren muller", "Søren"),
        ("Ørsted-Müller", "Søren"),
        ("ha dang", "Đặng"),
        ("o'brien sean", "Seán"),
        ("O´Brien", "Seán"),
        ("obrien", "Seán"),
        ("d’arcy zoe\u{308}", "Zoë"),
        ("zoe brien", ""),
        ("miaw", ""),
    ] {
        browser.type_into("#name", typed);
        assert_eq!(shown(&mut browser), found, "{typed}");
    }
    browser.type_into("#name", " ");
    assert_eq!(browser.text("#count"), "6 of 6 shown");
    browser.choose("#verdict", "JE");
    assert_eq!(shown(&mut browser), "Mia");
    assert_eq!(browser.text("#count"), "1 of 6 shown");
}

#[test]
fn a_judge_error_does_not_sort_as_the_weakest() {
    needs!("chromium");
    let dir = class_with_accents();
    let mut browser = Browser::open(&dir, "out/index.html");
    browser.assert_fits_screens("class");
    let by_name = shown(&mut browser);
    browser.click("button", "Total");
    assert_eq!(shown(&mut browser), "Mia Zoë Seán Đặng Søren Łukasz");
    browser.click("button", "Total");
    assert_eq!(shown(&mut browser), "Łukasz Søren Đặng Seán Zoë Mia");
    browser.click("button", "p");
    browser.click("button", "p");
    let by_problem = shown(&mut browser);
    assert!(by_problem.starts_with("Łukasz") && by_problem.ends_with("Mia"), "{by_problem}");
    browser.click("button", "Contestant");
    assert_eq!(shown(&mut browser), by_name);
}

#[test]
fn sorting_and_filters_survive_going_back_and_decide_who_is_next() {
    needs!("chromium");
    let dir = class_with_accents();
    let mut browser = Browser::open(&dir, "out/index.html");
    browser.click("button", "Total");
    browser.choose("#verdict", "WA");
    browser.type_into("#name", "n");
    let assert_same_table = |browser: &mut Browser| {
        assert_eq!(shown(browser), "Seán Đặng Søren");
        assert_eq!(browser.evaluate("$('#name').value + ' ' + $('#verdict').value"), "n WA");
        assert_eq!(browser.text("[aria-sort=descending]"), "Total");
    };
    assert_same_table(&mut browser);

    browser.follow("#grades a", "Seán");
    browser.go_back();
    assert_same_table(&mut browser);
    browser.follow("#grades a", "Seán");
    browser.follow("nav a", "All grades");
    assert_same_table(&mut browser);

    browser.follow("#grades a", "Seán");
    browser.follow("#p2 a", "Next");
    assert_eq!(browser.text("h1 bdi"), "Đặng Thị Hà");
    assert_eq!(browser.evaluate("location.hash"), "#p2");
    browser.go_back();
    assert_eq!(browser.text("h1 bdi"), "Seán O’Brien");
    browser.follow("nav a", "Next");
    browser.follow("nav a", "Next");
    assert_eq!(browser.text("h1 bdi"), "Søren Müller-Ørsted");
    browser.follow("nav a", "Next");
    assert_same_table(&mut browser);
    assert!(browser.text("#count").ends_with("That was the last of them."));
}

#[test]
fn each_submission_links_to_the_next_in_the_class() {
    needs!("chromium");
    let dir = class_with_accents();
    let mut browser = Browser::open(&dir, "out/index.html");
    let names = browser.texts("#grades tbody th");
    browser.follow("#grades a", &names[0]);
    for name in &names[1..] {
        browser.follow("nav a", &format!("Next: {name}"));
        assert_eq!(&browser.text("h1 bdi"), name);
    }
    assert_eq!(browser.texts("nav a"), ["← All grades"]);
}

#[test]
fn long_names_and_six_problems_hide_neither_the_total_nor_the_focus() {
    needs!("chromium");
    let dir = TestDir::new();
    let problems = ["temperature_conversion_with_rounding", "running_average", "leap_years"];
    let problems = [problems, ["prime_numbers", "word_frequencies", "matrix_product"]].concat();
    let names = ["María de los Ángeles Fernández de Córdoba y Álvarez de Toledo", &"W".repeat(70)];
    for problem in &problems {
        dir.write(&format!("{problem}/problem.yaml"), SUM_PROBLEM);
        dir.write(&format!("in/{}/{problem}.sh", names[0]), SUM_SH);
        dir.write(&format!("in/{}/{problem}.sh", names[1]), "echo 0");
    }
    dir.ojudge(&format!("grade {} --submissions in --out out", problems.join(" "))).assert_exit(0);
    let mut browser = Browser::open(&dir, "out/index.html");
    browser.assert_fits_screens("class-wide");
    assert_eq!(browser.evaluate("$('#grades').offsetWidth > $('.scroll').clientWidth"), false);
    for screen in [DESKTOP, ("tablet", 768, 1024), PHONE] {
        browser.resize(screen);
        browser.evaluate("$('#verdict').focus()");
        let stops = browser.texts("#grades a, #grades button").len();
        assert_eq!(stops, 8 + 2 * 7);
        // The focus goes to the end of the table, and back to its start.
        for step in 0..2 * stops - 1 {
            browser.press_tab(step >= stops);
            let focused = browser.text("#grades :focus-visible");
            assert!(browser.is_in_view("document.activeElement"), "{focused} on {screen:?}");
            let total = "document.activeElement.closest('tr').lastElementChild.firstElementChild";
            assert!(browser.is_in_view(total), "the total beside {focused} on {screen:?}");
        }
    }
    browser.follow("#grades a", "WWW");
    browser.assert_fits_screens("student-long-name");
    assert!(browser.is_in_view("$('h1 .points')"));
}

#[test]
fn students_who_are_not_on_the_roster_are_listed() {
    needs!("chromium");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for name in ["ann", "bob", "cy"] {
        dir.write(&format!("in/{name}.sh"), SUM_SH);
    }
    dir.write("roster.csv", "id,name\n4711,ann\n4712,bob\n");
    dir.ojudge("grade p --submissions in --out out --roster roster.csv").assert_exit(0);
    let mut browser = Browser::open(&dir, "out/index.html");
    assert!(browser.text("#not-on-roster").ends_with("upload.csv: cy"));
    browser.type_into("#name", "4712");
    assert_eq!(shown(&mut browser), "bob");
}
