//! Downloads that resume, and are checked against a pinned hash.

use std::env;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::http::StatusCode;
use ureq::tls::{RootCerts, TlsConfig};

use super::Pin;
use crate::encode::onnx::{digest, install};
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::progress::{Reporter, Stage};

const ATTEMPTS: usize = 3;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// A mirror may fetch a whole file itself before it sends the first byte.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(180);

/// Talks to a server that the user can replace with a mirror.
pub(super) struct Client {
    agent: Agent,
    /// The server's address, with no slash at the end.
    pub base: String,
    variable: &'static str,
}

impl Client {
    /// The server is the one in the environment variable, or else the default.
    pub fn new(variable: &'static str, default: &str) -> Client {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange; these files are public"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider)
            .build();
        let config = Agent::config_builder()
            .tls_config(tls)
            .user_agent(concat!("termbridge/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(SILENCE_TIMEOUT))
            .build();
        let mirror = env::var(variable).ok().filter(|mirror| !mirror.is_empty());
        let base = mirror.as_deref().unwrap_or(default).trim_end_matches('/').to_owned();
        Client { agent: config.into(), base, variable }
    }

    pub fn text(&self, url: &str) -> Result<String> {
        (self.agent.get(url).header("Accept", "text/html").call())
            .and_then(|mut response| response.body_mut().read_to_string())
            .map_err(|cause| self.failure(url, cause))
    }

    /// Makes `target` the pinned file, going on from whatever part of it is there.
    pub fn download(&self, url: &str, pin: &Pin, target: &Path, reporter: &Reporter) -> Result<()> {
        install::create_parent(target)?;
        let mut attempts = 0;
        loop {
            let start = size(target);
            let outcome = self.complete(url, pin, target, reporter).and_then(|()| {
                if matches(target, pin) {
                    return Ok(());
                }
                fs::remove_file(target).cannot("remove", target)?;
                Err(self.failure(url, format!("its SHA-256 is not {}", pin.sha256)))
            });
            attempts += 1;
            // Another try helps if this one got somewhere, or built on a bad part.
            let worth_retrying = attempts < ATTEMPTS && size(target) != start;
            match outcome {
                Err(error) if error.kind() == ErrorKind::Download && worth_retrying => {}
                outcome => return outcome,
            }
        }
    }

    /// Appends what `target` lacks of the pinned size.
    fn complete(&self, url: &str, pin: &Pin, target: &Path, reporter: &Reporter) -> Result<()> {
        let mut done = size(target);
        if done >= pin.size {
            return Ok(());
        }
        let tally = reporter.start(Stage::Download, pin.name, Some(pin.size))?;
        let mut request = self.agent.get(url);
        if done > 0 {
            request = request.header("Range", format!("bytes={done}-"));
        }
        let response = request.call().map_err(|cause| self.failure(url, cause))?;
        let file = if response.status() == StatusCode::PARTIAL_CONTENT {
            File::options().create(true).append(true).open(target)
        } else {
            done = 0;
            File::create(target)
        };
        let mut file = file.cannot("write", target)?;
        tally.advance(done)?;

        let mut body = response.into_body().into_reader().take(pin.size - done);
        let mut buffer = vec![0; 1 << 18];
        loop {
            // A body that ends before its stated length is an error here.
            let length = body.read(&mut buffer).map_err(|cause| self.failure(url, cause))?;
            if length == 0 {
                return Ok(());
            }
            file.write_all(&buffer[..length]).cannot("write", target)?;
            tally.advance(length as u64)?;
        }
    }

    pub fn failure(&self, url: &str, cause: impl Display) -> Error {
        let (url, variable) = (without_password(url), self.variable);
        let message = format!(
            "cannot download {url}: {cause}; try again, or set {variable} to a mirror that has it"
        );
        Error::new(ErrorKind::Download, message)
    }
}

pub(super) fn matches(path: &Path, pin: &Pin) -> bool {
    size(path) == pin.size && digest::sha256(path).is_ok_and(|hash| hash == pin.sha256)
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

fn without_password(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = rest.split('/').next().unwrap_or(rest);
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

#[cfg(test)]
mod tests;
