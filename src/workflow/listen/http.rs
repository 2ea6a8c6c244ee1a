//! Reads one HTTP request from a connection and replies to it, within limits on size and time.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::model::units::{KIB, MIB, show_size};

/// Browsers send the cookies of every program on `localhost`, so the headers can be long.
const MAX_HEAD_SIZE: u64 = 256 * KIB;
const MAX_HEADERS: usize = 100;
const MAX_BODY_SIZE: u64 = 64 * MIB;
const TIME_FOR_CONNECTION: Duration = Duration::from_secs(30);

pub const OK: &str = "200 OK";
pub const BAD_REQUEST: &str = "400 Bad Request";
pub const FORBIDDEN: &str = "403 Forbidden";
const LENGTH_REQUIRED: &str = "411 Length Required";
const TOO_LARGE: &str = "413 Content Too Large";
pub const SERVER_ERROR: &str = "500 Internal Server Error";

/// Why a request is not accepted.
pub struct Refusal {
    pub status: &'static str,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }
}

/// The part of a request that comes before its body.
pub struct Head {
    pub method: String,
    /// The names and the values are in lower case.
    headers: Vec<(String, String)>,
}

impl Head {
    /// Returns the value of each header called `name`.
    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |header| header.0 == name).map(|header| header.1.as_str())
    }
}

pub struct Connection<'a> {
    stream: &'a TcpStream,
    reader: BufReader<ReaderWithDeadline<'a>>,
}

impl<'a> Connection<'a> {
    pub fn new(stream: &'a TcpStream) -> Self {
        let deadline = Instant::now() + TIME_FOR_CONNECTION;
        Self { stream, reader: BufReader::new(ReaderWithDeadline { stream, deadline }) }
    }

    /// Returns `None` if nothing was sent. Browsers open connections that they never use.
    pub fn read_head(&mut self) -> Result<Option<Head>, Refusal> {
        let mut bytes = Vec::new();
        let mut limited = (&mut self.reader).take(MAX_HEAD_SIZE);
        while !bytes.ends_with(b"\n\r\n") && !bytes.ends_with(b"\n\n") {
            if !limited.read_until(b'\n', &mut bytes).is_ok_and(|length| length > 0) {
                break;
            }
        }
        if bytes.is_empty() {
            return Ok(None);
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let status = request
            .parse(&bytes)
            .map_err(|error| Refusal::new(BAD_REQUEST, format!("it is not HTTP: {error}")))?;
        if status.is_partial() {
            return Err(Refusal::new(BAD_REQUEST, "its headers are incomplete or too long"));
        }
        let in_lower_case = |header: &httparse::Header| {
            let value = String::from_utf8_lossy(header.value);
            (header.name.to_lowercase(), value.trim().to_lowercase())
        };
        Ok(Some(Head {
            method: request.method.unwrap_or_default().to_owned(),
            headers: request.headers.iter().map(in_lower_case).collect(),
        }))
    }

    pub fn read_body(&mut self, head: &Head) -> Result<Vec<u8>, Refusal> {
        let stated = head.values("content-length").next().and_then(|text| text.parse::<u64>().ok());
        let Some(length) = stated else {
            return Err(Refusal::new(LENGTH_REQUIRED, "it has no valid Content-Length"));
        };
        if length > MAX_BODY_SIZE {
            let reason = format!("it is larger than {}", show_size(MAX_BODY_SIZE));
            return Err(Refusal::new(TOO_LARGE, reason));
        }
        if head.values("expect").any(|value| value == "100-continue") {
            _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        let mut body = Vec::new();
        match (&mut self.reader).take(length).read_to_end(&mut body) {
            Ok(received) if received as u64 == length => Ok(body),
            _ => {
                let reason = format!("only {} of its {length} bytes arrived", body.len());
                Err(Refusal::new(BAD_REQUEST, reason))
            }
        }
    }

    /// Sends the reply and ends the connection. It is not an error if the client has gone.
    pub fn reply(mut self, status: &str, text: &str) {
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
             X-Content-Type-Options: nosniff\r\nContent-Length: {}\r\nConnection: close\r\n\r\n\
             {text}\n",
            text.len() + 1
        );
        _ = self.stream.write_all(response.as_bytes());
        _ = self.stream.shutdown(Shutdown::Write);
        // Closing with unread data would reset the connection, and the client could lose the reply.
        _ = io::copy(&mut self.reader, &mut io::sink());
    }
}

struct ReaderWithDeadline<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for ReaderWithDeadline<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        if time_left.is_zero() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(time_left))?;
        self.stream.read(buffer)
    }
}
