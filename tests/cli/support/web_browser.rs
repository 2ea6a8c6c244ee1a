//! What a `Browser` needs only for the pages of a server.

use std::path::Path;
use std::rc::Rc;

use serde_json::json;

use super::browser::Browser;
use super::chromium::Chromium;
use super::server::TestServer;

impl Browser {
    /// Starts a browser that visits the pages of `server`.
    pub fn for_server(server: &TestServer) -> Self {
        Self::new_tab(Rc::new(Chromium::start(&server.dir).into()), server.url.clone())
    }

    /// Returns a browser for someone else, which shares only its process with this one.
    pub fn for_another_person(&self) -> Self {
        Self::new_tab(self.chromium.clone(), self.base.clone())
    }

    /// This holds for all the browsers in the process.
    pub fn allow_failed_connections(&mut self, is_allowed: bool) {
        self.chromium.borrow_mut().allows_failed_connections = is_allowed;
    }

    pub fn set_time_zone(&mut self, zone: &str) {
        self.call("Emulation.setTimezoneOverride", json!({"timezoneId": zone}));
    }

    /// Fills in and sends the form to sign in, which must be on the screen.
    pub fn sign_in(&mut self, name: &str, password: &str) {
        self.type_into("[name=name]", name);
        self.type_into("[name=password]", password);
        self.navigate(Self::press_enter);
    }

    pub fn reload(&mut self) {
        self.navigate(|browser| drop(browser.call("Page.reload", json!({}))));
    }

    /// Waits until a visible element that matches has `text` in it.
    #[track_caller]
    pub fn wait_for_text(&mut self, selector: &str, text: &str) {
        self.wait_for(&format!(
            "$$({}).some((e) => e.checkVisibility() && e.innerText.replace(/\\s+/g, ' ').includes({}))",
            json!(selector),
            json!(text)
        ));
    }

    /// Types wherever the focus is.
    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn press_enter(&mut self) {
        self.press_key("Enter", 13, "\r");
    }

    pub fn press_escape(&mut self) {
        self.press_key("Escape", 27, "");
    }

    /// Presses Tab until the focus is on an element that matches.
    #[track_caller]
    pub fn tab_to(&mut self, selector: &str) {
        for _ in 0..50 {
            self.press_tab(false);
            if self.evaluate(&format!("document.activeElement.matches({})", json!(selector)))
                == true
            {
                return;
            }
        }
        panic!("the Tab key does not reach {selector}");
    }

    pub fn choose_file(&mut self, selector: &str, file: &Path) {
        let expression = format!("document.querySelector({})", json!(selector));
        let input = self.call("Runtime.evaluate", json!({"expression": expression}));
        let choice = json!({"objectId": input["result"]["objectId"], "files": [file]});
        self.call("DOM.setFileInputFiles", choice);
    }

    fn press_key(&mut self, key: &str, code: u32, text: &str) {
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }
}
