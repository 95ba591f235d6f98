//! The one way that termbridge's HTTP clients are set up.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Proxy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// A mirror may fetch a whole file itself before it sends the first byte.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(180);

/// It trusts the system's certificates. Every status is left to the caller, a redirect too, since
/// the [proxy](Proxies) and the credentials depend on the address.
pub(crate) fn config() -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider)
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None)
        .user_agent(concat!("termbridge/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(SILENCE_TIMEOUT))
}

/// Chooses proxies as curl and pip do. `ureq` would take one for every scheme, and would not exempt
/// subdomains or networks.
pub(crate) struct Proxies {
    /// Reads an environment variable.
    variable: Box<ReadVariable>,
}

type ReadVariable = dyn Fn(&str) -> Option<String>;

impl Proxies {
    pub fn from_env() -> Proxies {
        Proxies { variable: Box::new(|name| std::env::var(name).ok()) }
    }

    /// The error names the variable and not its value, which may hold a password.
    pub fn choose(&self, target: &Uri) -> Result<Option<Proxy>, String> {
        let exempt = self.setting("no_proxy").map(|(_, list)| list).unwrap_or_default();
        if exempt.split([',', ' ']).any(|entry| exempts(entry, target)) {
            return Ok(None);
        }
        let own = self.setting(&format!("{}_proxy", target.scheme_str().unwrap_or("http")));
        let parse = |(name, address): (String, String)| {
            Proxy::new(address.trim()).map_err(|_| {
                format!("{name} is not the address of an HTTP or SOCKS proxy, with any signs in its password percent-encoded")
            })
        };
        own.or_else(|| self.setting("all_proxy")).map(parse).transpose()
    }

    /// The name and the value of a variable, in lower case or else in capitals.
    fn setting(&self, name: &str) -> Option<(String, String)> {
        [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
            let value = (self.variable)(&name).filter(|value| !value.is_empty())?;
            Some((name, value))
        })
    }
}

/// Whether an entry of `NO_PROXY` covers the target.
fn exempts(entry: &str, target: &Uri) -> bool {
    let bare = |host: &str| host.trim_matches(['[', ']', '.']).to_ascii_lowercase();
    let host = bare(target.host().unwrap_or_default());
    if let Some(start) = entry.strip_suffix('*') {
        return host.starts_with(&start.to_ascii_lowercase());
    }
    let usual_port = if target.scheme_str() == Some("https") { 443 } else { 80 };
    let own_port = format!(":{}", target.port_u16().unwrap_or(usual_port));
    let entry = bare(entry.strip_suffix(&own_port).unwrap_or(entry).trim_start_matches('*'));
    match host.parse() {
        Ok(address) => is_in_network(address, &entry) == Some(true),
        Err(_) => !entry.is_empty() && format!(".{host}").ends_with(&format!(".{entry}")),
    }
}

/// `network` is an address, perhaps with the length of its prefix, as in `10.0.0.0/8`.
fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let (start, prefix) = network.split_once('/').unzip();
    let (difference, width) = match (address, start.unwrap_or(network).parse().ok()?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (u128::from(a.to_bits() ^ b.to_bits()), 32_u32),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits(), 128),
        _ => return None,
    };
    let free = width.checked_sub(prefix.map_or(Ok(width), str::parse).ok()?)?;
    Some(difference.unbounded_shr(free) == 0)
}

#[cfg(test)]
impl Proxies {
    /// With these variables in place of the environment's.
    pub fn of(variables: &[(&str, &str)]) -> Proxies {
        let owned = variables.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
        let variables = std::collections::HashMap::<_, _>::from_iter(owned);
        Proxies { variable: Box::new(move |name| variables.get(name).cloned()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The host of the proxy that would be used. Nothing is sent.
    fn chosen(variables: &[(&str, &str)], url: &str) -> Result<Option<String>, String> {
        let proxy = Proxies::of(variables).choose(&url.parse().unwrap())?;
        Ok(proxy.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn a_schemes_own_proxy_comes_before_the_one_for_all() {
        let (all, capitals) = (("ALL_PROXY", "socks5h://all"), ("HTTPS_PROXY", "capitals:3128"));
        for (variables, expected) in [
            (&[all, capitals, ("https_proxy", "http://small")][..], Some("small")),
            (&[all, capitals, ("https_proxy", "")], Some("capitals")),
            (&[all, ("http_proxy", "http://plain")], Some("all")),
            (&[("http_proxy", "http://plain")], None),
        ] {
            assert_eq!(chosen(variables, "https://a.example").unwrap().as_deref(), expected);
        }
        let error =
            chosen(&[("ALL_PROXY", "ftp://me:secret@all")], "http://a.example").unwrap_err();
        assert!(error.contains("ALL_PROXY") && !error.contains("secret"), "{error}");
    }

    #[test]
    fn no_proxy_covers_subdomains_ports_and_networks() {
        for (list, host, is_exempt) in [
            ("other, Corp.example", "files.corp.example", true),
            (".corp.example", "corp.example", true),
            ("*.corp.example", "a.b.corp.example:8443", true),
            ("corp.example,", "notcorp.example", false),
            ("corp.example:443", "corp.example", true),
            ("corp.example:443", "corp.example:8443", false),
            ("*", "corp.example", true),
            ("192.0.2.0/24", "192.0.2.7", true),
            ("192.0.2.0/30,2.7,192.0.2.7/33", "192.0.2.7", false),
            ("::1", "[::1]:9200", true),
            ("2001:db8::/32", "[2001:db8::7]", true),
        ] {
            let variables = [("ALL_PROXY", "proxy"), ("NO_PROXY", list)];
            let proxy = chosen(&variables, &format!("https://{host}/")).unwrap();
            assert_eq!(proxy.is_none(), is_exempt, "{list} {host}");
        }
    }
}
