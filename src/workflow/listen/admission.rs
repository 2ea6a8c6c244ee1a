//! Tells a request of a browser extension or of a local program from one that a web page made.
//!
//! Any page can make the browser send a request to `localhost`. But it cannot choose the headers
//! `Origin`, `Host` and `Sec-Fetch-Site`, and it can only send the content type of JSON if the
//! server agrees to that in a preflight request, which this one never does.

use super::http::{FORBIDDEN, Head, Refusal};
use crate::model::{printable, truncated};

const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub fn admit(head: &Head) -> Result<(), Refusal> {
    let refuse = |reason: String| Err(Refusal::new(FORBIDDEN, reason));
    let show = |value: &str| printable(truncated(value, 100));

    if let Some(origin) = head.values("origin").find(|origin| !is_extension(origin)) {
        return refuse(format!("it comes from a web page (Origin: {})", show(origin)));
    }
    // A page can have its own host name resolve to this machine, which is called DNS rebinding.
    if let Some(host) = head.values("host").find(|host| !is_loopback(host)) {
        return refuse(format!("it is not addressed to localhost (Host: {})", show(host)));
    }
    // Browsers differ in what they put here for an extension, so its `Origin` decides alone.
    if head.values("origin").next().is_none()
        && let Some(site) = head.values("sec-fetch-site").find(|&site| site != "none")
    {
        return refuse(format!("it comes from a web page (Sec-Fetch-Site: {})", show(site)));
    }
    if head.method != "POST" {
        return refuse(format!("its method is {}, and not POST", show(&head.method)));
    }
    let content_types: Vec<&str> = head.values("content-type").collect();
    if !matches!(content_types[..], [only] if is_json(only)) {
        return refuse("it lacks the header `Content-Type: application/json`".into());
    }
    Ok(())
}

fn is_extension(origin: &str) -> bool {
    EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme))
}

/// Any port is allowed, because the request may have come through a forwarded one.
fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    LOOPBACK_HOSTS.contains(&name)
}

/// A browser goes by the last type of a list, so a list is never taken for JSON.
fn is_json(content_type: &str) -> bool {
    !content_type.contains(',')
        && content_type.split(';').next().map(str::trim) == Some("application/json")
}
