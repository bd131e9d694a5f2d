//! Ranges of IP addresses, as admins write them.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use devias_world::seed::quoted;
use ipnet::IpNet;

/// One IPv6 customer has this many leading bits to itself, and can choose all the others.
const IPV6_CUSTOMER: u8 = 64;
/// An IPv4 address that is written as IPv6, as in `::ffff:203.0.113.5`, has this many bits in front.
const MAPPED: u8 = 96;

/// One customer's address, or a whole range such as `203.0.113.0/24`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct AddressRange(IpNet);

impl AddressRange {
    /// Returns the addresses of whoever has this one: itself for IPv4, and its /64 for IPv6.
    pub fn of_customer(address: IpAddr) -> AddressRange {
        let address = address.to_canonical();
        let bits = if address.is_ipv4() { 32 } else { IPV6_CUSTOMER };
        AddressRange(IpNet::new_assert(address, bits).trunc())
    }

    /// An IPv4 address counts as such also when a socket reports it in IPv6 form.
    pub fn contains(self, address: IpAddr) -> bool {
        self.0.contains(&address.to_canonical())
    }

    /// Returns the first and the last address.
    pub fn ends(self) -> [IpAddr; 2] {
        [self.0.network(), self.0.broadcast()]
    }

    /// Fails if the range is so wide that banning it can only be a slip of the hand.
    pub fn check_can_be_banned(self) -> Result<()> {
        let widest = if self.0.addr().is_ipv4() { 8 } else { 16 };
        ensure!(
            self.0.prefix_len() >= widest,
            "{self} is too wide; the widest range of its kind is a /{widest}"
        );
        Ok(())
    }
}

impl FromStr for AddressRange {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<AddressRange> {
        let text = text.trim();
        if let Ok(address) = text.parse() {
            return Ok(AddressRange::of_customer(address));
        }
        // The standard library reads the address, since it refuses leading zeros, which some programs take for octal.
        let read = || {
            let (address, bits) = text.split_once('/')?;
            let address: IpAddr = address.parse().ok()?;
            let bits: u8 = bits.parse().ok()?;
            if address.is_ipv6() && address.to_canonical().is_ipv4() {
                IpNet::new(address.to_canonical(), bits.checked_sub(MAPPED)?).ok()
            } else {
                IpNet::new(address, bits).ok()
            }
        };
        read().map(|range| AddressRange(range.trunc())).with_context(|| {
            let examples = "203.0.113.5, 203.0.113.0/24 or 2001:db8::/48";
            format!("{} is not an address or a range; write it like {examples}", quoted(text))
        })
    }
}

impl fmt::Display for AddressRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            IpNet::V4(range) if range.prefix_len() == 32 => range.addr().fmt(f),
            range => range.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(text: &str) -> AddressRange {
        text.parse().unwrap()
    }

    #[test]
    fn each_range_has_one_spelling() {
        for (typed, written) in [
            (" 203.0.113.5 ", "203.0.113.5"),
            ("203.0.113.5/32", "203.0.113.5"),
            ("203.0.113.5/24", "203.0.113.0/24"),
            ("::ffff:203.0.113.5", "203.0.113.5"),
            ("::ffff:203.0.113.5/120", "203.0.113.0/24"),
            ("2001:DB8::1", "2001:db8::/64"),
            ("2001:db8::1/128", "2001:db8::1/128"),
        ] {
            assert_eq!(range(typed).to_string(), written);
            assert_eq!(range(written), range(typed));
        }
        for typed in
            ["", "203.0.113", "203.0.113.*", "010.0.0.0/8", "1.2.3.4/33", "::ffff:1.2.3.4/24", "::/129"]
        {
            assert!(typed.parse::<AddressRange>().is_err(), "{typed}");
        }
    }

    #[test]
    fn a_mapped_address_is_in_ipv4_ranges_only() {
        let mapped = "::ffff:203.0.113.5".parse().unwrap();
        assert!(range("203.0.113.0/24").contains(mapped));
        assert!(!range("203.0.112.0/24").contains(mapped) && !range("::1").contains(mapped));
    }
}
