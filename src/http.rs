//! The one way that termbridge's HTTP clients are set up.

use std::sync::Arc;
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Proxy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// A mirror may fetch a whole file itself before it sends the first byte.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(180);

/// The settings of a client that trusts the system's certificates. The caller handles every status
/// itself, even a redirect, since the [proxy](Proxies) and the credentials depend on the address.
pub(crate) fn config() -> ConfigBuilder<AgentScope> {
    Agent::config_builder()
        .tls_config(tls(RootCerts::PlatformVerifier))
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None)
        .user_agent(concat!("termbridge/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(SILENCE_TIMEOUT))
}

/// Trusts only the certificates of a PEM file. `None` if it has none.
#[cfg(feature = "hosts")]
pub(crate) fn trusting(pem: &[u8]) -> Option<TlsConfig> {
    let certificate = |item| match item {
        Ok(ureq::tls::PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    };
    let certificates = Vec::from_iter(ureq::tls::parse_pem(pem).filter_map(certificate));
    (!certificates.is_empty()).then(|| tls(RootCerts::new_with_certs(&certificates)))
}

fn tls(roots: RootCerts) -> TlsConfig {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(provider).build()
}

/// The proxies that the environment names. `ureq` would take one for every scheme, and would not
/// exempt subdomains or networks, so hyper-util's matcher applies `NO_PROXY`.
pub(crate) struct Proxies {
    /// Reads an environment variable.
    variable: Box<ReadVariable>,
}

type ReadVariable = dyn Fn(&str) -> Option<String>;

impl Proxies {
    pub fn from_env() -> Proxies {
        Proxies { variable: Box::new(|name| std::env::var(name).ok()) }
    }

    /// The proxy for an address. The error names the variable and not its value, which may hold a
    /// password.
    pub fn choose(&self, target: &Uri) -> Result<Option<Proxy>, String> {
        let own = self.setting(&format!("{}_proxy", target.scheme_str().unwrap_or("http")));
        match own.or_else(|| self.setting("all_proxy")) {
            Some((name, address)) if !self.exempts(target) => Proxy::new(address.trim()).map(Some).map_err(|_| {
                format!("{name} is not the address of an HTTP or SOCKS proxy, with any signs in its password percent-encoded")
            }),
            _ => Ok(None),
        }
    }

    fn exempts(&self, target: &Uri) -> bool {
        let (_, list) = self.setting("no_proxy").unwrap_or_default();
        let usual_port = if target.scheme_str() == Some("https") { 443 } else { 80 };
        let port = format!(":{}", target.port_u16().unwrap_or(usual_port));
        let host = target.host().unwrap_or_default().to_ascii_lowercase();
        // The matcher knows neither ports nor a `*` at the end, as in `192.168.*`.
        let list = list.to_ascii_lowercase();
        let entries = || list.split([',', ' ']).map(|entry| entry.trim_end_matches(&port));
        if entries()
            .filter_map(|entry| entry.strip_suffix('*'))
            .any(|start| host.starts_with(start))
        {
            return true;
        }
        let names = Vec::from_iter(entries().map(|entry| entry.trim_matches(['*', '.', '[', ']'])));
        Matcher::builder().all("any").no(names.join(",")).build().intercept(target).is_none()
    }

    /// The name and the value of a variable, in lower case or else in capitals.
    fn setting(&self, name: &str) -> Option<(String, String)> {
        [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
            let value = (self.variable)(&name).filter(|value| !value.is_empty())?;
            Some((name, value))
        })
    }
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
            ("corp.example.", "corp.example", true),
            ("192.0.*", "192.0.2.7", true),
            ("192.1.*", "192.0.2.7", false),
            ("*", "corp.example", true),
            ("*", "192.0.2.7", true),
            ("192.0.2.7:9200", "192.0.2.7:9200", true),
            ("[::1]:9200", "[::1]:9200", true),
            ("", "corp.example", false),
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
