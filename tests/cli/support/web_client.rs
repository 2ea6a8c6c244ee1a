//! Visits the server's pages as a browser without scripts does.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::json;

use super::{Reply, TestClient, TestServer, text};

/// It keeps its cookies, and the form token of the last page that had one.
#[derive(Clone)]
pub struct WebClient {
    client: TestClient,
    cookies: RefCell<BTreeMap<String, String>>,
    form_token: RefCell<String>,
}

impl WebClient {
    pub fn anonymous(server: &TestServer) -> Self {
        let client = server.anonymous().with_header("accept", "text/html");
        Self { client, cookies: RefCell::default(), form_token: RefCell::default() }
    }

    #[track_caller]
    pub fn sign_in(server: &TestServer, name: &str, password: &str) -> Self {
        let client = Self::anonymous(server);
        client.get("/sign-in");
        let reply = client.post("/sign-in", &[("name", name), ("password", password)]);
        assert_eq!(reply.status, 303, "{}", reply.body);
        // The form token changes with the session.
        client.get("/jury/no-such-page");
        client
    }

    /// Makes a user, and returns a client that has signed in and one for the API.
    #[track_caller]
    pub fn new_user(server: &TestServer, name: &str, role: &str) -> (Self, TestClient) {
        let new_user = json!({"name": name, "role": role});
        let user = server.admin().post("/api/v1/users", &new_user).expect(201);
        (Self::sign_in(server, name, text(&user["password"])), server.client(text(&user["token"])))
    }

    /// Returns a plain client that sends this one's cookies.
    pub fn with_cookies(&self) -> TestClient {
        let cookies = self.cookies.borrow();
        let pairs: Vec<_> = cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        self.client.with_header("cookie", &pairs.join("; "))
    }

    /// Returns a copy that also sends this header.
    pub fn with_header(&self, name: &str, value: &str) -> Self {
        Self { client: self.client.with_header(name, value), ..self.clone() }
    }

    /// Returns a copy that posts this form token, or none at all if it is empty.
    pub fn with_form_token(&self, token: &str) -> Self {
        Self { form_token: RefCell::new(token.into()), ..self.clone() }
    }

    pub fn form_token(&self) -> String {
        self.form_token.borrow().clone()
    }

    /// Gets a path, without following a redirect.
    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.remember(self.with_cookies().get(path))
    }

    /// Returns a page that must have the status 200.
    #[track_caller]
    pub fn page(&self, path: &str) -> String {
        let reply = self.get(path);
        assert_eq!(reply.status, 200, "{path}: {}", reply.body);
        reply.body
    }

    /// Posts a form with the form token, without following a redirect.
    #[track_caller]
    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let mut body = url::form_urlencoded::Serializer::new(String::new());
        body.extend_pairs(self.token_field()).extend_pairs(fields);
        self.send(path, "application/x-www-form-urlencoded", body.finish().as_bytes())
    }

    /// Does the same for a form with files, each of which is a name and a content.
    #[track_caller]
    pub fn upload(&self, path: &str, fields: &[(&str, &str)], files: &[(&str, &[u8])]) -> Reply {
        let mut body = Vec::new();
        let mut add = |names: String, content: &[u8]| {
            body.extend(
                format!("--cut\r\nContent-Disposition: form-data; {names}\r\n\r\n").bytes(),
            );
            body.extend([content, b"\r\n"].concat());
        };
        for (name, value) in fields {
            add(format!("name=\"{name}\""), value.as_bytes());
        }
        if let Some((name, token)) = self.token_field() {
            add(format!("name=\"{name}\""), token.as_bytes());
        }
        for (name, content) in files {
            add(format!("name=\"files\"; filename=\"{name}\""), content);
        }
        body.extend(b"--cut--\r\n");
        self.send(path, "multipart/form-data; boundary=cut", &body)
    }

    /// Returns the page to which `reply` must redirect.
    #[track_caller]
    pub fn follow(&self, reply: Reply) -> String {
        assert_eq!(reply.status, 303, "{}", reply.body);
        self.page(reply.header("location").unwrap().split('#').next().unwrap())
    }

    #[track_caller]
    fn send(&self, path: &str, content_type: &str, body: &[u8]) -> Reply {
        let client = self.with_cookies().with_header("content-type", content_type);
        self.remember(client.send("POST", path, Some(body)))
    }

    fn token_field(&self) -> Option<(&'static str, String)> {
        Some(("form_token", self.form_token())).filter(|(_, token)| !token.is_empty())
    }

    fn remember(&self, reply: Reply) -> Reply {
        for header in reply.headers.get_all("set-cookie") {
            let pair = header.to_str().unwrap().split(';').next().unwrap();
            let (name, value) = pair.split_once('=').unwrap();
            self.cookies.borrow_mut().insert(name.into(), value.into());
        }
        if let Some((_, rest)) = reply.body.split_once(r#"name="form_token" value=""#) {
            *self.form_token.borrow_mut() = rest.split('"').next().unwrap().into();
        }
        reply
    }
}
