//! Downloads that resume, and are checked against a pinned hash.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, thread};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use oxiri::Iri;
use percent_encoding::percent_decode_str;
use ureq::http::{HeaderMap, Response, StatusCode, Uri};
use ureq::{Agent, Body};

use crate::encode::onnx::pins::Pin;
use crate::encode::onnx::{digest, install};
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::http::{self, Proxies};
use crate::progress::{Reporter, Stage};

const ATTEMPTS: u32 = 5;
const MOST_REDIRECTS: usize = 10;
/// The statuses that mean "not now".
const TRANSIENT: [u16; 6] = [408, 429, 500, 502, 503, 504];
/// Hugging Face counts requests over five minutes.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// Talks to a server that the user can replace with a mirror.
pub(super) struct Downloader {
    agent: Agent,
    proxies: Proxies,
    /// The server's address, with no user and no slash at the end.
    pub base: String,
    /// The `Authorization` header for the user and the password in the server's address. Every
    /// request to that server carries this header, even one that a link or a redirect led to.
    credentials: Option<String>,
    variable: &'static str,
    /// A bearer token, which is sent with the first request and never after a redirect.
    pub token: Option<String>,
}

impl Downloader {
    /// Makes a client of the server that the environment variable names, or else of the default.
    pub fn new(variable: &'static str, default: &str) -> Downloader {
        let mirror = env::var(variable).ok().filter(|mirror| !mirror.is_empty());
        let (base, credentials) =
            split_user(mirror.as_deref().unwrap_or(default).trim_end_matches('/'));
        let (agent, proxies) = (http::config().build().into(), Proxies::from_env());
        Downloader { agent, proxies, base, credentials, variable, token: None }
    }

    pub fn text(&self, url: &str, reporter: &Reporter) -> Result<String> {
        let mut response = self.accept(url, self.get(url, ("Accept", "text/html"), reporter)?)?;
        response.body_mut().read_to_string().map_err(|cause| self.failure(url, cause))
    }

    /// Whether the server hands out the file.
    pub fn has(&self, url: &str, reporter: &Reporter) -> Result<bool> {
        let status = self.get(url, ("Range", "bytes=0-0"), reporter)?.status();
        Ok(status.is_success())
    }

    /// Sends a request. While the server says that it is busy, the request is repeated after a
    /// pause.
    fn get(&self, url: &str, header: (&str, &str), reporter: &Reporter) -> Result<Response<Body>> {
        let mut attempts = 0;
        loop {
            let response = self.follow(url, header)?;
            attempts += 1;
            if !TRANSIENT.contains(&response.status().as_u16()) {
                return Ok(response);
            }
            let pause = stated_pause(response.status(), response.headers())
                .unwrap_or(Duration::from_millis(500 << attempts));
            if attempts == ATTEMPTS || pause > LONGEST_PAUSE {
                return self.accept(url, response);
            }
            let start = Instant::now();
            while start.elapsed() < pause {
                // Polling lets the host cancel the wait.
                reporter.start(Stage::Download, "from a busy server", None)?;
                thread::sleep(Duration::from_millis(100));
            }
        }
    }

    /// Follows redirects, each with its own proxy and credentials.
    fn follow(&self, url: &str, (name, value): (&str, &str)) -> Result<Response<Body>> {
        let mut token = self.token.as_ref().map(|token| format!("Bearer {token}"));
        let mut next = url.to_owned();
        for _ in 0..=MOST_REDIRECTS {
            let (address, stated) = split_user(&next);
            let target = parse(&address).ok_or_else(|| {
                let cause = "it is no HTTP address, with any signs in its password percent-encoded";
                self.failure(&address, cause)
            })?;
            let proxy = self.proxies.choose(&target).map_err(|cause| self.failure(url, cause))?;
            let is_own = parse(&self.base).is_some_and(|base| is_same_server(&base, &target));
            let own = if is_own { self.credentials.clone() } else { None };
            // A range counts the bytes as they are sent, so they must not be compressed.
            let mut request =
                self.agent.get(target).header("Accept-Encoding", "identity").header(name, value);
            if let Some(authorization) = token.take().or(stated).or(own) {
                request = request.header("Authorization", authorization);
            }
            let response = request.config().proxy(proxy).build().call();
            let response = response.map_err(|cause| self.failure(url, cause))?;
            let location = response.headers().get("Location").and_then(|to| to.to_str().ok());
            let (Some(to), true) = (location, response.status().is_redirection()) else {
                return Ok(response);
            };
            next = Iri::parse_unchecked(address).resolve_unchecked(to).into_inner();
        }
        Err(self.failure(url, "the server redirects without end"))
    }

    fn accept(&self, url: &str, response: Response<Body>) -> Result<Response<Body>> {
        match response.status() {
            status if status.is_success() => Ok(response),
            StatusCode::UNAUTHORIZED if self.token.is_some() => {
                Err(self.failure(url, "the server refuses HF_TOKEN, which these files do not need"))
            }
            status => Err(self.failure(url, format_args!("the server answers {status}"))),
        }
    }

    /// Downloads the pinned file to `target`, and resumes if a part is there already.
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
        let range = format!("bytes={done}-");
        let header = if done > 0 { ("Range", &*range) } else { ("Accept", "*/*") };
        let response = self.accept(url, self.get(url, header, reporter)?)?;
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

/// The pause that a server asks for in `Retry-After`, or in the `t` of Hugging Face's `RateLimit`,
/// which every answer has.
fn stated_pause(status: StatusCode, headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let limit = if status == StatusCode::TOO_MANY_REQUESTS { header("RateLimit") } else { None };
    let reset =
        limit.and_then(|own| own.split(';').find_map(|part| part.trim().strip_prefix("t=")));
    header("Retry-After").or(reset)?.trim().parse().ok().map(Duration::from_secs)
}

pub(super) fn matches(path: &Path, pin: &Pin) -> bool {
    size(path) == pin.size && digest::sha256(path).is_ok_and(|hash| hash == pin.sha256)
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// The address without its user, and the header that stands for that user.
fn split_user(url: &str) -> (String, Option<String>) {
    let (scheme, rest) = split_scheme(url);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let Some(at) = authority.rfind('@') else { return (url.to_owned(), None) };
    // A user alone is a token, whose password is empty.
    let (user, password) = rest[..at].split_once(':').unwrap_or((&rest[..at], ""));
    let decoded: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
    let header = format!("Basic {}", BASE64_STANDARD.encode(decoded));
    (format!("{scheme}{}", &rest[at + 1..]), Some(header))
}

/// Splits an address after its `://`. The first part is empty if the address has no scheme.
fn split_scheme(url: &str) -> (&str, &str) {
    let end = url.find("://").filter(|&end| url[..end].chars().all(char::is_alphanumeric));
    url.split_at(end.map_or(0, |end| end + "://".len()))
}

/// Parses an HTTP address. Other text is refused here because `ureq` would quote it in an error,
/// password and all. So is an address in which the start of a password stands as the port.
fn parse(address: &str) -> Option<Uri> {
    let uri: Uri = address.parse().ok()?;
    let is_whole = uri.port().is_some() || uri.authority()?.as_str() == uri.host()?;
    (is_whole && matches!(uri.scheme_str(), Some("http" | "https"))).then_some(uri)
}

/// Whether two addresses name the same server. A move from HTTP to HTTPS stays on the server, and a
/// move back does not.
fn is_same_server(base: &Uri, target: &Uri) -> bool {
    let is_secure = |uri: &Uri| uri.scheme_str() == Some("https");
    let port =
        |uri: &Uri| uri.port_u16().filter(|&port| port != if is_secure(uri) { 443 } else { 80 });
    base.host().map(str::to_lowercase) == target.host().map(str::to_lowercase)
        && port(base) == port(target)
        && (is_secure(target) || !is_secure(base))
}

/// Hides all before the last `@`, since a password may hold a slash that nobody encoded.
fn without_password(url: &str) -> String {
    let (scheme, rest) = split_scheme(url);
    rest.rfind('@').map_or_else(|| url.to_owned(), |at| format!("{scheme}****{}", &rest[at..]))
}

#[cfg(test)]
mod tests;
