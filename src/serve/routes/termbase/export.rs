//! The termbase as a file.

use std::sync::Arc;
use std::{fmt, io};

use axum::extract::State;
use axum::response::IntoResponse;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::format::Output;
use crate::serve::http::extract::Parameters;
use crate::serve::http::refusal::Served;
use crate::serve::work::lane::Caller;
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};

/// Proxies refuse an answer whose headers pass a few thousand bytes.
const MOST_DROPPED_BYTES: usize = 600;

/// JSON Lines is the backup, and holds the decisions and the history too.
#[derive(Clone, Copy, Default, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    #[default]
    Tbx,
    Tbx2,
    Multiterm,
    Skos,
    Xlsx,
    Csv,
    Tsv,
    Tmx,
    Jsonl,
}

impl fmt::Display for ExportFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ExportParameters {
    #[serde(default)]
    format: ExportFormat,
    /// Adds the internal record: reviewers' names, their comments and, in TBX, the decisions.
    #[serde(default)]
    reviews: bool,
}

/// Download the termbase
#[utoipa::path(get, path = "/v1/export", tag = "termbase", params(ExportParameters),
    responses((status = OK, description = "The file.", content_type = "application/octet-stream", headers(
        ("Termbridge-Left-Out" = usize, description = "The number of decisions whose record the file lacks."),
        ("Termbridge-Dropped" = String, description = "What the format has no place for, a line for each kind, percent-encoded.")))))]
pub async fn export(
    State(service): State<Arc<Service>>,
    Parameters(ExportParameters { format, reviews }): Parameters<ExportParameters>,
) -> Served<impl IntoResponse> {
    let name = match format {
        ExportFormat::Tbx2 => "termbase.tbx".to_owned(),
        ExportFormat::Multiterm => "termbase.xml".to_owned(),
        ExportFormat::Skos => "termbase.ttl".to_owned(),
        extension => format!("termbase.{extension}"),
    };
    let disposition = format!("attachment; filename=\"{name}\"");
    let write = move |view: &CommitView, caller: &Caller| {
        let output = Output::new(name).format(format.to_string()).reviews(reviews);
        let mut download = Download { bytes: Vec::new(), caller };
        Ok((view.snapshot.export_to(&mut download, output)?, download.bytes))
    };
    let (report, bytes) = service.read_long(Workload::Bulk, write).await?;
    let dropped = report.dropped().join("\n");
    let dropped = &dropped[..dropped.floor_char_boundary(MOST_DROPPED_BYTES)];
    let headers = [
        ("content-type", "application/octet-stream".to_owned()),
        ("content-disposition", disposition),
        ("termbridge-left-out", report.left_out().to_string()),
        ("termbridge-dropped", utf8_percent_encode(dropped, NON_ALPHANUMERIC).to_string()),
    ];
    Ok((headers, bytes))
}

/// A file in memory, whose writing stops once its caller has left.
struct Download<'a> {
    bytes: Vec<u8>,
    caller: &'a Caller,
}

impl io::Write for Download<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.caller.check().map_err(io::Error::other)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
