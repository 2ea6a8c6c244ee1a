//! Works out where a request came from, also behind reverse proxies.

use std::fmt::{self, Display};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use axum::http::HeaderMap;

/// An IPv4 address, or the first 64 bits of an IPv6 address, since one host can choose the rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClientAddress(IpAddr);

impl From<IpAddr> for ClientAddress {
    fn from(address: IpAddr) -> Self {
        match address.to_canonical() {
            IpAddr::V6(address) if !address.is_loopback() => {
                Self(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into())
            }
            address => Self(address),
        }
    }
}

impl Display for ClientAddress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// One address, or a range such as `10.0.0.0/8`.
#[derive(Clone, Copy)]
pub struct Network {
    /// An IPv4 address is held as the IPv6 address that it maps to.
    first: u128,
    mask: u128,
}

impl Network {
    pub fn contains(&self, address: IpAddr) -> bool {
        to_bits(address) & self.mask == self.first
    }
}

impl FromStr for Network {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str =
            "expected an address such as 127.0.0.1, or a range such as 10.0.0.0/8";
        let (address, prefix) = text.split_once('/').map_or((text, None), |(a, b)| (a, Some(b)));
        let address: IpAddr = address.parse().map_err(|_| EXPECTED)?;
        let width: u32 = if address.is_ipv4() { 32 } else { 128 };
        let prefix = prefix.map_or(Ok(width), str::parse).map_err(|_| EXPECTED)?;
        let host_bits = width.checked_sub(prefix).ok_or(EXPECTED)?;
        let mask = u128::MAX.checked_shl(host_bits).unwrap_or(0);
        Ok(Self { first: to_bits(address) & mask, mask })
    }
}

fn to_bits(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

pub fn is_trusted(proxies: &[Network], address: IpAddr) -> bool {
    proxies.iter().any(|network| network.contains(address))
}

/// Returns the nearest sender that is not a trusted proxy. Each proxy adds its own peer to the end
/// of `X-Forwarded-For`, and whatever comes before that may be made up.
pub fn original_sender(peer: IpAddr, headers: &HeaderMap, proxies: &[Network]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter();
    let mut entries = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
    let mut sender = peer;
    while is_trusted(proxies, sender) {
        match entries.next_back().and_then(parse_entry) {
            Some(earlier) => sender = earlier,
            None => break,
        }
    }
    sender.to_canonical()
}

/// Some proxies add the port to the address.
fn parse_entry(entry: &[u8]) -> Option<IpAddr> {
    let entry = str::from_utf8(entry).ok()?.trim();
    entry.parse().or_else(|_| entry.parse().map(|socket: SocketAddr| socket.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sender(peer: &str, forwarded: &[&str], proxies: &[&str]) -> String {
        let mut headers = HeaderMap::new();
        for line in forwarded {
            headers.append("x-forwarded-for", line.parse().unwrap());
        }
        let proxies: Vec<Network> = proxies.iter().map(|text| text.parse().unwrap()).collect();
        original_sender(peer.parse().unwrap(), &headers, &proxies).to_string()
    }

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        assert_eq!(sender("10.0.0.1", &["192.0.2.1"], &[]), "10.0.0.1");
        assert_eq!(sender("11.0.0.1", &["192.0.2.1"], &["10.0.0.0/8"]), "11.0.0.1");
        assert_eq!(sender("::ffff:10.0.0.1", &["192.0.2.1:80"], &["10.0.0.1"]), "192.0.2.1");
    }

    #[test]
    fn entries_before_the_first_untrusted_sender_are_ignored() {
        let forwarded = ["198.51.100.9, 192.0.2.1", "10.2.3.4"];
        assert_eq!(sender("10.0.0.1", &forwarded, &["10.0.0.0/8"]), "192.0.2.1");
        assert_eq!(sender("10.0.0.1", &["192.0.2.1, unknown"], &["10.0.0.0/8"]), "10.0.0.1");
    }

    #[test]
    fn the_hosts_of_an_ipv6_network_count_as_one() {
        let address = |text: &str| ClientAddress::from(text.parse::<IpAddr>().unwrap());
        assert!(address("2001:db8::1") == address("2001:db8::2:3"));
        assert!(address("2001:db8::1") != address("2001:db8:0:1::1"));
    }

    #[test]
    fn a_wrong_range_is_refused() {
        for text in ["", "localhost", "10.0.0.0/33", "10.0.0.0/", "::/129"] {
            assert!(text.parse::<Network>().is_err(), "{text}");
        }
    }
}
