//! Downloads that resume, and are checked against a pinned hash.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, thread};

use ureq::http::{HeaderMap, Response, StatusCode};
use ureq::{Agent, Body};

use super::pins::Pin;
use crate::encode::onnx::{digest, install};
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::http;
use crate::progress::{Reporter, Stage};

const ATTEMPTS: u32 = 5;
/// The statuses that mean "not now".
const TRANSIENT: [u16; 6] = [408, 429, 500, 502, 503, 504];
/// Hugging Face counts requests over five minutes.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// Talks to a server that the user can replace with a mirror.
pub(super) struct Downloader {
    agent: Agent,
    /// The server's address, with no slash at the end.
    pub base: String,
    variable: &'static str,
    /// Sent to the server itself, and to none that it redirects to.
    pub token: Option<String>,
}

impl Downloader {
    /// The server is the one in the environment variable, or else the default.
    pub fn new(variable: &'static str, default: &str) -> Downloader {
        let mirror = env::var(variable).ok().filter(|mirror| !mirror.is_empty());
        let base = mirror.as_deref().unwrap_or(default).trim_end_matches('/').to_owned();
        Downloader { agent: http::config().build().into(), base, variable, token: None }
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

    /// Asks again, after the pause that it names, for as long as the server is only busy.
    fn get(
        &self,
        url: &str,
        (name, value): (&str, &str),
        reporter: &Reporter,
    ) -> Result<Response<Body>> {
        let mut attempts = 0;
        loop {
            // A range counts the bytes as they are sent, so they must not be compressed.
            let mut request =
                self.agent.get(url).header("Accept-Encoding", "identity").header(name, value);
            if let Some(token) = &self.token {
                request = request.header("Authorization", format!("Bearer {token}"));
            }
            let response = request.call().map_err(|cause| self.failure(url, cause))?;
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

    fn accept(&self, url: &str, response: Response<Body>) -> Result<Response<Body>> {
        match response.status() {
            status if status.is_success() => Ok(response),
            StatusCode::UNAUTHORIZED if self.token.is_some() => {
                Err(self.failure(url, "the server refuses HF_TOKEN, which these files do not need"))
            }
            status => Err(self.failure(url, format_args!("the server answers {status}"))),
        }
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

/// From `Retry-After`, or from the `t` of Hugging Face's `RateLimit`, which every answer has.
fn stated_pause(status: StatusCode, headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let reset = header("RateLimit").filter(|_| status == StatusCode::TOO_MANY_REQUESTS);
    let reset =
        reset.and_then(|limit| limit.split(';').find_map(|part| part.trim().strip_prefix("t=")));
    header("Retry-After").or(reset)?.trim().parse().ok().map(Duration::from_secs)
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
