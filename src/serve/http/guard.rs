//! Who may ask: the token, and the checks that keep other sites' pages out.

use std::net::{IpAddr, SocketAddr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Uri, header};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::refusal::{RefusalKind, Served};
use crate::error::{Error, Result};
use crate::remedy::Remedy;

const FETCH_SITE: HeaderName = HeaderName::from_static("sec-fetch-site");

/// With these, a browser lets no other site frame or embed an answer, and lets the page load
/// nothing from one.
const PROTECTIONS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Guard {
    /// A digest, so that comparing takes the same time for a guess of any length.
    token: Option<[u8; 32]>,
    /// Elsewhere callers may know the server by any name, and the token alone keeps others out.
    is_loopback: bool,
    proxies: Vec<Authority>,
}

impl Guard {
    pub fn new(at: &[SocketAddr], token: Option<String>, proxies: Vec<String>) -> Result<Guard> {
        let public = at.iter().find(|address| !address.ip().to_canonical().is_loopback());
        match (&token, public) {
            (None, Some(address)) => Err(Error::invalid(format!(
                "other machines can reach {address}, so the server needs a token; give it one"
            ))
            .with_remedy(Remedy::Token)),
            (Some(token), _)
                if token.is_empty() || !token.bytes().all(|b| b.is_ascii_graphic()) =>
            {
                Err(Error::invalid(
                    "a token is one word of ASCII letters, digits and signs; give such a one",
                )
                .with_remedy(Remedy::Token))
            }
            _ => {
                let proxies = proxies.iter().map(|name| proxy(name)).collect::<Result<_>>()?;
                let token = token.map(|token| Sha256::digest(token).into());
                Ok(Guard { token, is_loopback: public.is_none(), proxies })
            }
        }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    /// `is_open` is for the routes that tell nothing of the index.
    pub fn admit(&self, headers: &HeaderMap, is_open: bool) -> Served<()> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).and_then(|host| host.parse::<Authority>().ok());
        // A site can point a name of its own at 127.0.0.1, and then counts as the same origin.
        let is_known = |host: &Authority| is_loopback(host.host()) || self.is_proxy(host);
        // A browser always sends a host, and a load balancer's health check may not.
        let is_probe = is_open && text(header::HOST).is_none_or(str::is_empty);
        if self.is_loopback && !is_probe && !host.as_ref().is_some_and(is_known) {
            return Err(RefusalKind::Forbidden.because(
                "the Host header does not name this server; ask for it as localhost, or have it allow the proxy's name",
            ));
        }
        let is_own = |origin: &str| {
            let origin = origin.parse::<Uri>().ok().filter(|uri| uri.scheme().is_some());
            let origin = origin.as_ref().and_then(Uri::authority);
            origin.is_some_and(|origin| Some(origin) == host.as_ref() || self.is_proxy(origin))
        };
        // An image or a script is fetched with no `Origin`.
        let is_embedded = !is_open && matches!(text(FETCH_SITE), Some("cross-site" | "same-site"));
        if is_embedded || !text(header::ORIGIN).is_none_or(is_own) {
            return Err(
                RefusalKind::Forbidden.because("pages of other sites may not use this server")
            );
        }
        if is_open || self.is_authorised(text(header::AUTHORIZATION).unwrap_or_default()) {
            return Ok(());
        }
        Err(RefusalKind::Unauthorized
            .because("the token is missing or wrong; send it as Authorization: Bearer TOKEN"))
    }

    fn is_proxy(&self, authority: &Authority) -> bool {
        // A proxy may leave the port out of the host that it passes on.
        self.proxies.iter().any(|proxy| {
            proxy.host().eq_ignore_ascii_case(authority.host())
                && proxy
                    .port_u16()
                    .zip(authority.port_u16())
                    .is_none_or(|(own, given)| own == given)
        })
    }

    fn is_authorised(&self, authorization: &str) -> bool {
        let Some(token) = &self.token else { return true };
        let (scheme, given) = authorization.split_once(' ').unwrap_or_default();
        scheme.eq_ignore_ascii_case("bearer")
            && Sha256::digest(given.trim())[..].ct_eq(&token[..]).into()
    }
}

/// Takes a name, a name with a port, or a URL.
fn proxy(name: &str) -> Result<Authority> {
    let authority = name.parse::<Uri>().ok().and_then(|uri| uri.into_parts().authority);
    authority.ok_or_else(|| {
        Error::invalid(format!(
            "{name:?} is no name of a proxy; give one such as terms.example:8443"
        ))
    })
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

pub fn protect(headers: &mut HeaderMap) {
    headers.extend(PROTECTIONS.map(|(name, value)| (name, HeaderValue::from_static(value))));
}
