//! Changes to many concepts at once, which a person can look at first.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Error, Result};
use crate::format::Input;
use crate::index::{Alignment, Effect, Origin, Writer};
use crate::probability::Probability;
use crate::serve::http::extract::{Parameters, Payload, Upload};
use crate::serve::http::refusal::{Refusal, RefusalKind, Served};
use crate::serve::wire::changes::{Applied, ChangeParameters, IfMatch};
use crate::serve::wire::files::GivenFile;
use crate::serve::work::lane::Caller;
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};
use crate::term::{Status, Term, digest, hexadecimal};

const MOST_REMARKS: usize = 100;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PreviewParameters {
    /// Changes nothing, and tells what would change.
    #[serde(default)]
    dry_run: bool,
}

type BulkConditions = (Parameters<PreviewParameters>, ChangeParameters, IfMatch);

/// Previews `calls`, which give their remarks, or makes them if they still do what was previewed.
async fn preview_or_apply(
    service: &Service,
    (Parameters(PreviewParameters { dry_run }), change, expected): BulkConditions,
    body: String,
    calls: impl FnOnce(&mut Writer) -> Result<Vec<String>> + Send + 'static,
) -> Served<Applied<Json<Effect>>> {
    let run = move |writer: &mut Writer| {
        if dry_run {
            let (remarks, mut answer) = writer.rehearse(|own| Ok((calls(own)?, own.effect()?)))?;
            answer.remarks = remarks;
            return Ok(Applied { change: None, answer });
        }
        let mut is_stale = false;
        let applied = change.apply(writer, &body, |writer| {
            calls(writer)?;
            let mut effect = writer.effect()?;
            is_stale = !expected.allows(&effect.version);
            if is_stale {
                return Err(Error::invalid("that would no longer do what was shown; look again"));
            }
            // The history keeps the answer, and has these concepts already.
            effect.samples.clear();
            Ok(effect)
        });
        applied.map_err(|error| match is_stale {
            true => RefusalKind::Stale.for_invalid(error),
            false => Refusal::from(error),
        })
    };
    service.write_apart(run).await?.answer_with(|effect| Ok(Json(effect)))
}

/// The keys are the flags of `termbridge add`.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FileToImport {
    file: GivenFile,
    /// Takes the file as a list of unpaired terms in this language.
    terms: Option<String>,
    /// The languages, in order, of a file that does not name them.
    #[serde(default)]
    languages: Vec<String>,
    /// Whether a table has a header. By default its first rows tell.
    header: Option<bool>,
    /// What the column with each header holds, such as `lang:fr`, `id` or `skip`.
    #[serde(default)]
    column: BTreeMap<String, String>,
    /// What each of the termbase's own status values means.
    #[serde(default)]
    status: BTreeMap<String, Status>,
    /// The termbase that the concepts' ids belong to. The default is the file's name.
    source: Option<String>,
    /// `stored` or `file`: the side that wins a conflict, which otherwise stops the import.
    prefer: Option<String>,
    /// Removes each concept of the source that the file lacks.
    #[serde(default)]
    sync: bool,
}

impl FileToImport {
    fn input(&self) -> Served<Input> {
        let mut input = self.file.input()?.languages(&self.languages);
        input.header = self.header;
        input.source.clone_from(&self.source);
        input.prefer = self.prefer.as_deref().map(str::parse).transpose()?;
        input.columns.extend(self.column.clone());
        input.statuses.extend(self.status.clone());
        Ok(input)
    }
}

/// Import a file
///
/// It may be any termbase, review sheet or list that `termbridge add` reads, and is one change in the history.
#[utoipa::path(post, path = "/v1/import", tag = "termbase", request_body = FileToImport,
    params(PreviewParameters, ChangeParameters, ("If-Match" = Option<String>, Header, description = "The `version` of the preview.")),
    responses((status = OK, description = "What it did, or would do.", body = Effect)))]
pub async fn import(
    State(service): State<Arc<Service>>,
    conditions: BulkConditions,
    Upload(given, _permit): Upload<FileToImport>,
) -> Served<Applied<Json<Effect>>> {
    let (terms, sync) = (given.terms.clone(), given.sync);
    let decode = move |_: &CommitView| Ok((given.input()?, hexadecimal(&digest(&given))));
    let (input, body) = service.read(Workload::Bulk, decode).await?;
    let import = move |writer: &mut Writer| {
        let reports = match terms {
            Some(lang) => vec![writer.import_terms(lang, input)?],
            None if sync => writer.sync([input])?,
            None => vec![writer.import(input)?],
        };
        let columns = reports.iter().flat_map(|own| own.columns().iter().cloned());
        let remarks = reports.iter().flat_map(|own| own.remarks()).map(ToString::to_string);
        Ok(remarks.chain(columns).take(MOST_REMARKS).collect())
    };
    preview_or_apply(&service, conditions, body, import).await
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SureSuggestions {
    from: String,
    to: String,
    min_confidence: Probability,
}

/// Accept every suggestion that is sure enough
///
/// Every term of `from` is ranked first. A preview's samples are the least sure.
#[utoipa::path(post, path = "/v1/approve", tag = "review", request_body = SureSuggestions,
    params(PreviewParameters, ChangeParameters, ("If-Match" = Option<String>, Header, description = "The `version` of the preview.")),
    responses((status = OK, description = "What it did, or would do.", body = Effect)))]
pub async fn approve(
    State(service): State<Arc<Service>>,
    conditions: BulkConditions,
    Payload(asked): Payload<SureSuggestions>,
) -> Served<Applied<Json<Effect>>> {
    service.require_writable()?;
    let body = format!("{asked:?}");
    let rank = move |view: &CommitView, caller: &Caller| {
        view.snapshot.held(&asked.from)?;
        let pair = view.pair(&asked.from, &asked.to, None)?.pair.clone();
        let pair = pair.min_confidence(asked.min_confidence.0).progress(caller.progress());
        Ok(pair.limit(1).align()?)
    };
    let rows = service.read_long(Workload::Bulk, rank).await?;
    let accept = move |writer: &mut Writer| {
        let mut open = Vec::new();
        for row in rows.into_iter().rev() {
            if is_undecided(writer, &row)? {
                open.push(row);
            }
        }
        writer.accept_all(&open).map(|_| Vec::new())
    };
    preview_or_apply(&service, conditions, body, accept).await
}

/// Reviewers go on deciding while the terms are ranked.
fn is_undecided(writer: &mut Writer, row: &Alignment) -> Result<bool> {
    let Some(hit) = row.hits.first().filter(|hit| hit.origin() != Origin::Approved) else {
        return Ok(false);
    };
    let pair = [Term::new(&row.lang, &row.source)?, Term::new(hit.lang(), hit.term())?];
    Ok(writer.ledger().decision_on(&pair)?.is_none())
}
