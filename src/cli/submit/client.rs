//! Sends requests to the server that `OJUDGE_SERVER` names, and repeats those that may yet succeed.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use serde_json::Value;
use ureq::http::{Response, StatusCode};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Body};
use url::Url;

use crate::model::units::MIB;
use crate::model::{Context, Error, Event, EventSink, Result, printable, truncated};
use crate::queue::explain_certificate_error;

/// A request that has failed for this long is given up.
const PATIENCE: Duration = Duration::from_secs(60);
/// The same for a server that has never accepted a connection, whose address may be mistyped.
const PATIENCE_BEFORE_CONTACT: Duration = Duration::from_secs(5);
/// It is longer than a server holds a request with `wait=true`.
const REPLY_TIME_LIMIT: Duration = Duration::from_secs(120);
const MAX_REPLY_BYTES: u64 = 256 * MIB;
const CERTIFICATES_VARIABLE: &str = "SSL_CERT_FILE";

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    /// The server's address, without a final slash.
    address: String,
    authorization: String,
    events: EventSink,
    /// Whether any request may have reached the server.
    has_made_contact: bool,
}

enum Failure {
    /// No connection was made, so the server has not seen the request.
    Unreachable(String),
    /// The same request may succeed later. The server may say how much later.
    Temporary(String, Option<Duration>),
    Final(Error),
}

impl Client {
    pub fn from_environment(events: EventSink) -> Result<Self> {
        let url = server_url(&variable("OJUDGE_SERVER", "the server's address")?)?;
        let token = variable("OJUDGE_TOKEN", "your token")?;
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::invalid("OJUDGE_TOKEN has a character that no token has"));
        }
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but sqlx uses it too")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
        if url.scheme() == "https" {
            tls = tls.root_certs(trusted_certificates()?);
        }
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_global(Some(REPLY_TIME_LIMIT))
            .user_agent(concat!("ojudge/", env!("CARGO_PKG_VERSION")));
        if url.scheme() == "http" {
            // A proxy from the environment could read the token.
            config = config.proxy(None);
        }
        Ok(Self {
            agent: config.build().new_agent(),
            address: url.as_str().trim_end_matches('/').into(),
            authorization: format!("Bearer {token}"),
            events,
            has_made_contact: false,
        })
    }

    pub fn get(&mut self, route: &str) -> Result<Value> {
        self.with_retries(|client| client.send_get(route))
    }

    /// Tries only once, and reports no failure.
    pub fn try_get(&self, route: &str) -> Option<Value> {
        read_reply(self.send_get(route).ok()?).ok()
    }

    fn send_get(&self, route: &str) -> Result<Response<Body>, ureq::Error> {
        let url = format!("{}/api/v1{route}", self.address);
        self.agent.get(&url).header("Authorization", &self.authorization).call()
    }

    /// Every try has the same idempotency key, so the server acts on the request only once.
    pub fn post(&mut self, route: &str, body: &Value) -> Result<Value> {
        let url = format!("{}/api/v1{route}", self.address);
        let key = uuid::Uuid::new_v4().to_string();
        let body = body.to_string();
        self.with_retries(|client| {
            let mut request = client.agent.post(&url).content_type("application/json");
            if body.len() > 64 * 1024 {
                // A server that refuses a large body hangs up, and its reason could then be lost.
                request = request.header("Expect", "100-continue");
            }
            let request = request.header("Authorization", &client.authorization);
            request.header("Idempotency-Key", &key).send(&body)
        })
    }

    fn with_retries(
        &mut self,
        send: impl Fn(&Self) -> Result<Response<Body>, ureq::Error>,
    ) -> Result<Value> {
        let mut failing_since = None;
        let mut pause = Duration::from_millis(100);
        loop {
            let (cause, asked_pause) = match send(self).map_err(classify).and_then(read_reply) {
                Ok(document) => {
                    self.has_made_contact = true;
                    return Ok(document);
                }
                Err(Failure::Final(error)) => return Err(error.about(&self.address)),
                Err(Failure::Unreachable(cause)) => (cause, None),
                Err(Failure::Temporary(cause, asked_pause)) => {
                    self.has_made_contact = true;
                    (cause, asked_pause)
                }
            };
            let message = format!("{}: {cause}", self.address);
            if failing_since.is_none() {
                (self.events)(Event::note(format!("{message}; trying again")));
            }
            let patience = if self.has_made_contact { PATIENCE } else { PATIENCE_BEFORE_CONTACT };
            let wait = asked_pause.unwrap_or_default().max(pause);
            let failing_for = failing_since.get_or_insert_with(Instant::now).elapsed();
            if failing_for.saturating_add(wait) > patience {
                return Err(Error::system(message).help(if self.has_made_contact {
                    "the request may have arrived, so look at your submissions before you send it again"
                } else {
                    "check OJUDGE_SERVER, and that the server is running"
                }));
            }
            thread::sleep(wait);
            pause = (pause * 2).min(Duration::from_secs(2));
        }
    }
}

fn variable(name: &str, meaning: &str) -> Result<String> {
    let value = env::var(name).unwrap_or_default().trim().to_owned();
    if value.is_empty() {
        return Err(
            Error::invalid(format!("{name} is not set")).help(format!("set it to {meaning}"))
        );
    }
    Ok(value)
}

/// Returns the certificates in the file that `SSL_CERT_FILE` names, or else those of Mozilla's list.
fn trusted_certificates() -> Result<RootCerts> {
    let Some(file) = env::var_os(CERTIFICATES_VARIABLE).filter(|file| !file.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let file = PathBuf::from(file);
    let named = format!("{}, which {CERTIFICATES_VARIABLE} names", file.display());
    let pem = fs::read(&file).or_invalid(|| format!("cannot read {named}"))?;
    let mut certificates = Vec::new();
    for item in parse_pem(&pem) {
        let item = item.map_err(|error| Error::invalid(format!("cannot read {named}: {error}")))?;
        if let PemItem::Certificate(certificate) = item {
            certificates.push(certificate);
        }
    }
    if certificates.is_empty() {
        return Err(Error::invalid(format!("{named}, holds no certificate in PEM format")));
    }
    Ok(certificates.into())
}

/// The error does not quote the text, which could hold a password.
fn server_url(text: &str) -> Result<Url> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().is_none()
            && url.query().is_none()
            && url.fragment().is_none()
    };
    let url = Url::parse(text).ok().filter(is_plain).ok_or_else(|| {
        Error::invalid("OJUDGE_SERVER is not the address of a server")
            .help("write it like https://judge.example.org or http://127.0.0.1:8420")
    })?;
    if url.path().trim_end_matches('/').ends_with("/api/v1") {
        return Err(Error::invalid("OJUDGE_SERVER ends in /api/v1")
            .help("leave that out, as `submit` adds it"));
    }
    Ok(url)
}

fn classify(error: ureq::Error) -> Failure {
    let refused = |cause: String| {
        Failure::Final(explain_certificate_error(Error::system(cause), CERTIFICATES_VARIABLE))
    };
    match error {
        ureq::Error::HostNotFound
        | ureq::Error::ConnectionFailed
        | ureq::Error::Timeout(ureq::Timeout::Connect | ureq::Timeout::Resolve) => {
            Failure::Unreachable(error.to_string())
        }
        ureq::Error::Timeout(_) => Failure::Temporary(error.to_string(), None),
        ureq::Error::Io(error) => match error.kind() {
            io::ErrorKind::ConnectionReset
            | io::ErrorKind::ConnectionAborted
            | io::ErrorKind::BrokenPipe
            | io::ErrorKind::TimedOut
            | io::ErrorKind::UnexpectedEof => {
                Failure::Temporary(format!("the connection was lost: {error}"), None)
            }
            // This is how a certificate that is not trusted is reported.
            io::ErrorKind::InvalidData => refused(error.to_string()),
            _ => Failure::Unreachable(format!("cannot connect: {error}")),
        },
        _ => refused(error.to_string()),
    }
}

fn read_reply(mut response: Response<Body>) -> Result<Value, Failure> {
    let status = response.status();
    let header = |name| response.headers().get(name).map(|value| printable(value.as_bytes()));
    if status.is_redirection() {
        let target = truncated(&header("Location").unwrap_or_default(), 200);
        let error =
            Error::invalid(format!("it redirects to `{target}`, and the token was not sent there"));
        return Err(Failure::Final(error.help("set OJUDGE_SERVER to the server's own address")));
    }
    let pause = header("Retry-After").and_then(|text| text.parse().ok()).map(Duration::from_secs);
    let body = response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec();
    let document: Value = serde_json::from_slice(&body.map_err(classify)?).unwrap_or_default();
    if status.is_success() && document.is_object() {
        return Ok(document);
    }
    let cause = match document["error"].as_str() {
        Some(message) => truncated(&printable(message), 1000),
        None => format!("the reply has the status {status}, and is not that of an ojudge server"),
    };
    Err(match status {
        StatusCode::REQUEST_TIMEOUT
        | StatusCode::TOO_MANY_REQUESTS
        | StatusCode::BAD_GATEWAY
        | StatusCode::SERVICE_UNAVAILABLE
        | StatusCode::GATEWAY_TIMEOUT => Failure::Temporary(cause, pause),
        StatusCode::UNAUTHORIZED => {
            Failure::Final(Error::invalid(cause).help("check OJUDGE_TOKEN"))
        }
        // Only the rules of a contest forbid a submission.
        StatusCode::FORBIDDEN if document["error"].is_string() => {
            Failure::Final(Error::invalid(cause).help("--contest names the contest to submit in"))
        }
        _ if status.is_server_error() => Failure::Final(Error::system(cause)),
        _ => Failure::Final(Error::invalid(cause)),
    })
}
