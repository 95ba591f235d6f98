//! Checking translations against the termbase.

use std::ops::Range;
use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::Result;
use crate::format::Input;
use crate::index::language;
use crate::serve::http::extract::{Payload, Upload};
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::wire::files::GivenFile;
use crate::serve::wire::values::{self, JsonText};
use crate::serve::work::lane::Caller;
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};
use crate::term::{ByteRange, Lang};
use crate::verify::{Finding, Verification, Verifier};

const MOST_FINDINGS: usize = 500;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SegmentBatch {
    from: String,
    to: String,
    #[schema(max_items = 1000)]
    segments: Vec<GivenSegment>,
    /// Has the model guess what the translator wrote in the place of a missing term.
    #[serde(default)]
    use_model: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GivenSegment {
    source: String,
    target: String,
}

/// Check translations against the termbase
#[utoipa::path(post, path = "/v1/verify", tag = "termbase", request_body = SegmentBatch,
    responses((status = OK, description = "The findings, if any.", body = Verification)))]
pub async fn verify(
    State(service): State<Arc<Service>>,
    Payload(SegmentBatch { from, to, segments, use_model }): Payload<SegmentBatch>,
) -> Served<JsonText> {
    values::check_batch(&segments)?;
    let check = move |view: &CommitView, caller: &Caller| {
        let segments = segments.into_iter().map(|segment| (segment.source, segment.target));
        let verifier = view.snapshot.verifier().use_model(use_model).progress(caller.progress());
        JsonText::of(&verifier.verify(view.snapshot.held(&from)?, language(&to)?, segments)?)
    };
    service.read_long(Workload::Bulk, check).await
}

/// It has either a `segment` or a `file`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TranslationToCheck {
    /// The language of the source, unless the file states it.
    from: String,
    /// The language of the translation, unless the file states it.
    to: String,
    segment: Option<GivenSegment>,
    /// Any file that `termbridge verify` reads.
    file: Option<GivenFile>,
    /// For a file of one language, the file that has the source texts under the same keys.
    source_file: Option<GivenFile>,
    /// Also finds the terms that the file translates in several ways, and that the termbase lacks.
    #[serde(default)]
    consistency: bool,
}

#[derive(Serialize, ToSchema)]
struct MarkedFindings {
    /// All segments, translated or not.
    segments: usize,
    /// The segments that were skipped, as they are not translated or their file waives the check.
    skipped: usize,
    /// The source terms that were checked.
    terms: usize,
    /// The number of findings.
    total: usize,
    /// The first 500.
    findings: Vec<MarkedFinding>,
}

#[derive(Serialize, ToSchema)]
struct MarkedFinding {
    finding: Finding,
    /// A sentence for the translator.
    advice: String,
    /// The bytes to mark in the source, and those in the translation.
    #[schema(value_type = Vec<Vec<ByteRange>>)]
    marks: [Vec<Range<usize>>; 2],
}

/// Checks a file in the caller's languages or, if it cannot be read in those, in its own.
fn verify_in_any_languages(
    verifier: &Verifier,
    input: Input,
    languages: [Lang; 2],
) -> Result<Verification> {
    verifier.verify_files([input.clone().languages(languages)]).or_else(|first| {
        let as_stated = verifier.verify_files([input]);
        as_stated.map_err(|own| if own.remedies().is_empty() { own } else { first })
    })
}

/// Check a file or one translation, and mark the findings
#[utoipa::path(post, path = "/v1/findings", tag = "termbase", request_body = TranslationToCheck,
    responses((status = OK, description = "The first findings, to show to a person.", body = MarkedFindings)))]
pub async fn findings(
    State(service): State<Arc<Service>>,
    Upload(asked, _permit): Upload<TranslationToCheck>,
) -> Served<JsonText> {
    let check = move |CommitView { snapshot, .. }: &CommitView, caller: &Caller| {
        let (from, to) = (language(&asked.from)?, language(&asked.to)?);
        let verifier = snapshot.verifier().progress(caller.progress());
        let report = match (asked.segment, asked.file) {
            (Some(own), None) => verifier.verify(from, to, [(own.source, own.target)])?,
            (None, Some(file)) => {
                let original = asked.source_file.as_ref().map(GivenFile::input).transpose()?;
                let mut input = file.input()?;
                input.original = original.map(Box::new);
                #[cfg(feature = "corpus")]
                let verifier = verifier.consistency(asked.consistency);
                #[cfg(not(feature = "corpus"))]
                if asked.consistency {
                    let message = "this server was built without the check of consistency";
                    return Err(RefusalKind::InvalidInput.because(message));
                }
                // Guessing what was written takes the model too long for a whole file.
                verify_in_any_languages(&verifier.use_model(false), input, [from, to])?
            }
            _ => return Err(RefusalKind::InvalidInput.because("give either a segment or a file")),
        };
        let marked = |finding: Finding| MarkedFinding {
            advice: finding.to_string(),
            marks: finding.marks(),
            finding,
        };
        JsonText::of(&MarkedFindings {
            segments: report.segments,
            skipped: report.untranslated + report.waived,
            terms: report.terms,
            total: report.findings.len(),
            findings: report.findings.into_iter().take(MOST_FINDINGS).map(marked).collect(),
        })
    };
    service.read_long(Workload::Bulk, check).await
}
