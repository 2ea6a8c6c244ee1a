//! Uses a page in Chromium as a person does.

use std::cell::RefCell;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::rc::Rc;
use std::time::{Duration, Instant};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::chromium::{Chromium, PATIENCE};
use super::json::text;
use super::test_dir::TestDir;

/// The name, the width and the height of a screen.
pub type Screen = (&'static str, u32, u32);
pub const DESKTOP: Screen = ("desktop", 1200, 800);
pub const PHONE: Screen = ("phone", 360, 740);

/// In a script, `$` and `$$` find one element and all elements.
const SHORTHANDS: &str = "const $ = (s) => document.querySelector(s);
    const $$ = (s) => [...document.querySelectorAll(s)];";

/// One tab, with cookies and storage of its own.
pub struct Browser {
    pub(super) chromium: Rc<RefCell<Chromium>>,
    session: Value,
    /// The URL that the names of pages are added to.
    pub(super) base: String,
    screen: Screen,
}

impl Browser {
    /// Starts a browser, and opens a page in `dir` at the size of a desktop.
    pub fn open(dir: &TestDir, page: &str) -> Self {
        let base = format!("file://{}", encoded(dir.path("").to_str().unwrap()));
        let mut browser = Self::new_tab(Rc::new(Chromium::start(dir).into()), base);
        browser.visit(page);
        browser
    }

    pub(super) fn new_tab(chromium: Rc<RefCell<Chromium>>, base: String) -> Self {
        let mut tab = Self { chromium, session: Value::Null, base, screen: DESKTOP };
        let mut context = tab.call("Target.createBrowserContext", json!({}));
        let context = context["browserContextId"].take();
        let clipboard = ["clipboardReadWrite", "clipboardSanitizedWrite"];
        let permissions = json!({"browserContextId": context, "permissions": clipboard});
        tab.call("Browser.grantPermissions", permissions);
        let target = json!({"url": "about:blank", "browserContextId": context});
        let target = tab.call("Target.createTarget", target);
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        tab.session = tab.call("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Runtime", "Log", "Page"] {
            tab.call(&format!("{domain}.enable"), json!({}));
        }
        // Each of several tabs then behaves as the one in front.
        tab.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        tab.resize(DESKTOP);
        tab
    }

    pub(super) fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.chromium.borrow_mut().call(&self.session, method, parameters)
    }

    pub fn resize(&mut self, screen: Screen) {
        let (_, width, height) = screen;
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
        self.call("Emulation.setScrollbarsHidden", json!({"hidden": screen == PHONE}));
        self.screen = screen;
    }

    /// Returns the value of a script, or of the promise that it gives.
    #[track_caller]
    pub fn evaluate(&mut self, script: &str) -> Value {
        let expression = format!("{{ {SHORTHANDS} {script} }}");
        let parameters =
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut result = self.call("Runtime.evaluate", parameters);
        assert!(result.get("exceptionDetails").is_none(), "{script}: {result:#}");
        result["result"]["value"].take()
    }

    /// Returns the text of each visible element that matches, with single spaces between its words.
    #[track_caller]
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!(
            "$$({}).filter((e) => e.checkVisibility())
                .map((e) => (e.innerText ?? e.textContent).replace(/\\s+/g, ' ').trim())",
            json!(selector)
        );
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    /// Returns the text of the first visible element that matches.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).into_iter().next().unwrap_or_else(|| panic!("there is no {selector}"))
    }

    /// Waits until a script gives true. It may fail meanwhile, as it does while a page loads.
    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        let deadline = Instant::now() + PATIENCE;
        let check = json!({"expression": format!("{{ {SHORTHANDS} {condition} }}")});
        loop {
            let reply =
                self.chromium.borrow_mut().send(&self.session, "Runtime.evaluate", check.clone());
            if reply["result"]["result"]["value"] == true {
                return;
            }
            if Instant::now() > deadline {
                panic!("waited in vain for {condition}: {reply}\n{}", self.text("body"));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Does something that leads to another page, and waits until that has loaded.
    #[track_caller]
    pub fn navigate(&mut self, action: impl FnOnce(&mut Self)) {
        self.evaluate("window.isOldPage = true");
        action(self);
        // With `after` in its query, the class page is about to open a student's page.
        self.wait_for(
            "!window.isOldPage && document.readyState === 'complete'
                && !location.search.includes('after=')",
        );
    }

    pub fn visit(&mut self, page: &str) {
        let url = format!(
            "{}/{}",
            self.base.trim_end_matches('/'),
            encoded(page.trim_start_matches('/'))
        );
        self.navigate(|browser| drop(browser.call("Page.navigate", json!({"url": url}))));
    }

    pub fn go_back(&mut self) {
        self.navigate(|browser| drop(browser.evaluate("setTimeout(() => history.back())")));
    }

    /// Clicks with the mouse on the first visible element that matches and has `text` in it.
    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) {
        self.click_repeatedly(selector, text, 1);
    }

    #[track_caller]
    pub fn click_repeatedly(&mut self, selector: &str, text: &str, clicks: usize) {
        let point = self.evaluate(&format!(
            "const found = $$({}).find((e) => e.checkVisibility() && e.innerText.includes({}));
            found.scrollIntoView({{block: 'center', inline: 'center'}});
            const box = found.getClientRects()[0];
            [box.x + box.width / 2, box.y + box.height / 2]",
            json!(selector),
            json!(text)
        ));
        for kind in ["mousePressed", "mouseReleased"].repeat(clicks) {
            let event = json!({"type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Like `click`, for a link to another page.
    #[track_caller]
    pub fn follow(&mut self, selector: &str, text: &str) {
        self.navigate(|browser| browser.click(selector, text));
    }

    /// Replaces the text in an input.
    pub fn type_into(&mut self, selector: &str, text: &str) {
        self.evaluate(&format!("$({0}).focus(); $({0}).select()", json!(selector)));
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Chooses an option of a list, with the events that a browser sends for that.
    pub fn choose(&mut self, selector: &str, value: &str) {
        self.evaluate(&format!(
            "const list = $({}); list.value = {};
            for (const kind of ['input', 'change']) list.dispatchEvent(new Event(kind))",
            json!(selector),
            json!(value)
        ));
    }

    pub fn press_tab(&mut self, with_shift: bool) {
        let modifiers = if with_shift { 8 } else { 0 };
        for kind in ["rawKeyDown", "keyUp"] {
            let event = json!({"type": kind, "key": "Tab", "windowsVirtualKeyCode": 9, "modifiers": modifiers});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Returns whether both ends of the element that a script gives are on the screen, and not under
    /// anything else.
    pub fn is_in_view(&mut self, element: &str) -> bool {
        self.evaluate(&format!(
            "const element = {element}; const box = element.getBoundingClientRect();
            [box.left + 1, box.right - 1].every((x) =>
                element.contains(document.elementFromPoint(x, box.top + box.height / 2)))"
        )) == true
    }

    /// Asserts that the page needs no sideways scrolling on either screen. If `OJUDGE_SCREENSHOTS`
    /// names a folder, it also saves pictures of the page there, with `name` in their file names.
    #[track_caller]
    pub fn assert_fits_screens(&mut self, name: &str) {
        let original = self.screen;
        for screen in [DESKTOP, PHONE] {
            self.resize(screen);
            if let Some(folder) = std::env::var_os("OJUDGE_SCREENSHOTS") {
                self.save_screenshot(&Path::new(&folder).join(format!("{name}-{}.png", screen.0)));
            }
            let script =
                "const root = document.documentElement; root.scrollWidth - root.clientWidth";
            assert_eq!(self.evaluate(script), 0, "{name} is too wide for a {}", screen.0);
        }
        self.resize(original);
    }

    fn save_screenshot(&mut self, path: &Path) {
        let height = self.evaluate("document.documentElement.scrollHeight");
        let clip = json!({"x": 0, "y": 0, "width": self.screen.1, "height": height, "scale": 1});
        let options = json!({"clip": clip, "captureBeyondViewport": true});
        let picture = self.call("Page.captureScreenshot", options);
        let mut decoder = std::process::Command::new("base64");
        decoder.arg("-d").stdin(Stdio::piped()).stdout(std::fs::File::create(path).unwrap());
        let mut decoder = decoder.spawn().unwrap();
        decoder.stdin.take().unwrap().write_all(text(&picture["data"]).as_bytes()).unwrap();
        assert!(decoder.wait().unwrap().success());
    }
}

fn encoded(path: &str) -> String {
    utf8_percent_encode(path, NON_ALPHANUMERIC).to_string().replace("%2F", "/")
}
