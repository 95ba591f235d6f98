//! The library's values as the dataclasses of `termbridge._records`.

use std::ffi::CString;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use serde::Serialize;
use serde_json::json;
use termbridge::corpus::{ExtractedTerm, MinedPair};
use termbridge::{
    Alignment, Answer, CommitReport, Concept, Decision, ExpandOptions, Expansion, ExportReport,
    HistoryEntry, ImportReport, Reranked, Spot, Verification,
};
use utoipa::OpenApi;

use crate::error::{advised, invalid};

/// The values that Python has a class for. The values inside them get theirs too.
#[derive(OpenApi)]
#[openapi(components(schemas(
    Alignment,
    Answer,
    CommitReport,
    Concept,
    Decision,
    ExpandOptions,
    Expansion,
    ExportReport,
    ExtractedTerm,
    HistoryEntry,
    MinedPair,
    Reranked,
    Spot,
    Verification
)))]
struct Values;

/// The JSON schemas that `generate.py` makes the classes from.
#[pyfunction]
pub fn schemas() -> PyResult<String> {
    to_json(&Values::openapi().components)
}

fn to_json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|cause| invalid(cause.to_string()))
}

/// Builds the class of this name from what the value serialises as, or a list of them from a list.
pub fn record(py: Python<'_>, class: &str, value: &impl Serialize) -> PyResult<Py<PyAny>> {
    record_in("", py, class, value)
}

/// The same for a value with ranges of bytes in a text. Python gets them as positions of characters.
pub fn record_in(
    text: &str,
    py: Python<'_>,
    class: &str,
    value: &impl Serialize,
) -> PyResult<Py<PyAny>> {
    static BUILD: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let build = BUILD.import(py, "termbridge._convert", "build")?;
    Ok(build.call1((class, to_json(value)?, text))?.unbind())
}

pub fn import_report(py: Python<'_>, report: &ImportReport) -> PyResult<Py<PyAny>> {
    let mut own = json!(report);
    own["remarks"] = report.remarks().iter().map(|one| advised(one, one.remedies())).collect();
    record(py, "ImportReport", &own)
}

pub fn warn(py: Python<'_>, notes: &[String]) -> PyResult<()> {
    notes.iter().try_for_each(|note| {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(note.replace('\0', ""))?, 1)
    })
}
