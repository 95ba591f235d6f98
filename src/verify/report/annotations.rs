//! Findings in the forms that a CI service shows beside their lines.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::finding::{Finding, FindingKind, Verification};
use crate::term::{digest, hexadecimal};

const IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

impl Verification {
    /// Writes the findings as a SARIF 2.1.0 log, which GitHub's code scanning and many editors read.
    pub fn write_sarif(&self, mut out: impl Write) -> io::Result<()> {
        let mut kinds = Vec::from_iter(self.findings.iter().map(|finding| finding.kind));
        kinds.sort_by_key(|&kind| kind as u8);
        kinds.dedup();
        let rule =
            |kind: FindingKind| json!({"id": kind, "shortDescription": {"text": kind.title()}});
        let driver = json!({
            "name": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "rules": Vec::from_iter(kinds.into_iter().map(rule)),
        });
        let results = Vec::from_iter(self.findings.iter().map(result));
        let log = json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{"tool": {"driver": driver}, "results": results}],
        });
        serde_json::to_writer_pretty(&mut out, &log)?;
        writeln!(out)
    }

    /// Writes a command of GitHub Actions for each finding, which marks the line in a pull request.
    pub fn write_annotations(&self, mut out: impl Write) -> io::Result<()> {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        self.findings.iter().try_for_each(|finding| {
            let (file, line) = (property(&path(finding)), finding.line.unwrap_or(1));
            let (title, message) = (property(finding.kind.title()), data(&finding.to_string()));
            writeln!(out, "::error file={file},line={line},title={title}::{message}")
        })
    }
}

fn result(finding: &Finding) -> Value {
    let Finding { kind, term, source, target, .. } = finding;
    let location = json!({
        "artifactLocation": {"uri": utf8_percent_encode(&path(finding), IN_PATH).to_string()},
        "region": {"startLine": finding.line.unwrap_or(1)},
    });
    // In a message of SARIF, square brackets make a link.
    let text = finding.to_string().replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    let fingerprint =
        hexadecimal(&digest([&kind.to_string(), term, source, target].map(String::as_str)));
    json!({
        "ruleId": kind,
        "level": "error",
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"segment/v1": fingerprint},
    })
}

fn path(finding: &Finding) -> String {
    let path = finding.file.as_deref().unwrap_or_default().replace(std::path::MAIN_SEPARATOR, "/");
    path.trim_start_matches("./").to_owned()
}
