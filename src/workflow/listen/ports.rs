//! Chooses a port, and listens on it on the loopback addresses.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};

use crate::model::{Context, Error, Result};

/// The ports that the extension posts to without being set up, each with the tool that it is meant
/// for. Those of the most popular tools come last, so that these tools can still start.
const DEFAULT_PORTS: [(u16, &str); 7] = [
    (10043, "Caide"),
    (10042, "acmX"),
    (6174, "Mind Sport"),
    (4244, "Hightail"),
    (1327, "cpbooster"),
    (10045, "CP Editor"),
    (27121, "cph"),
];

/// A port that the system picks for IPv4 may be taken for IPv6, so it is asked several times.
const ATTEMPTS_AT_ANY_PORT: usize = 10;

pub fn is_default_port(port: u16) -> bool {
    DEFAULT_PORTS.iter().any(|&(default, _)| default == port)
}

pub struct Listeners {
    pub port: u16,
    /// The ports that were tried first and are in use.
    pub busy_ports: Vec<u16>,
    pub(super) sockets: Vec<TcpListener>,
}

impl Listeners {
    /// Listens on `port`, on any free port if that is 0, or else on the first free default port.
    pub fn open(port: Option<u16>) -> Result<Self> {
        let candidates = match port {
            None => DEFAULT_PORTS.iter().map(|&(port, _)| port).collect(),
            Some(0) => vec![0; ATTEMPTS_AT_ANY_PORT],
            Some(port) => vec![port],
        };
        Self::on_first_free(&candidates)?.ok_or_else(|| match port {
            None => Error::system("every port that Competitive Companion tries is in use")
                .help("give another with --port, and add it in the extension's options"),
            Some(0) => Error::system("no port is free"),
            Some(port) => busy_port_error(port),
        })
    }

    fn on_first_free(candidates: &[u16]) -> Result<Option<Self>> {
        let mut busy_ports = Vec::new();
        for &candidate in candidates {
            match bind(candidate) {
                Ok((port, sockets)) => return Ok(Some(Self { port, busy_ports, sockets })),
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {
                    busy_ports.extend(Some(candidate).filter(|&port| port != 0));
                }
                Err(error) => {
                    return Err(error)
                        .or_system_error(|| format!("cannot listen on port {candidate}"));
                }
            }
        }
        Ok(None)
    }
}

fn busy_port_error(port: u16) -> Error {
    let holder = match DEFAULT_PORTS.iter().find(|&&(default, _)| default == port) {
        Some((_, tool)) => format!("{tool} or another `ojudge listen`"),
        None => "another `ojudge listen`".into(),
    };
    Error::system(format!("port {port} is in use, perhaps by {holder}"))
        .help("without --port, ojudge takes a free port that Competitive Companion tries")
}

/// A browser may take `localhost` to be either loopback address. If another program has one of
/// them, it could get the problems in our place, so the port counts as being in use.
fn bind(port: u16) -> io::Result<(u16, Vec<TcpListener>)> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = ipv4.local_addr()?.port();
    let mut sockets = vec![ipv4];
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Ok(ipv6) => sockets.push(ipv6),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => return Err(error),
        // This machine has no IPv6.
        Err(_) => {}
    }
    for socket in &sockets {
        socket.set_nonblocking(true)?;
    }
    Ok((port, sockets))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_port_is_passed_over_and_only_loopback_is_bound() {
        let first = Listeners::open(Some(0)).unwrap();
        let second = Listeners::on_first_free(&[first.port, 0]).unwrap().unwrap();
        assert_eq!(second.busy_ports, [first.port]);
        assert_ne!(second.port, first.port);
        for socket in &second.sockets {
            assert!(socket.local_addr().unwrap().ip().is_loopback());
        }
    }
}
