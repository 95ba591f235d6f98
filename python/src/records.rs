//! The library's results as the dataclasses of `termbridge._records`.

use std::ffi::CString;
use std::ops::Range;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};
use serde::Serialize;
use serde_json::{Value, json};
use termbridge::{Alignment, Answer, Concept, Hit, ImportReport, Origin, Snapshot};

use crate::error::{advised, invalid};

const MODULE: &str = "termbridge._records";

/// Builds the class of this name from what the value serialises as, or a list of them from a list.
pub fn record(py: Python<'_>, class: &str, value: &impl Serialize) -> PyResult<Py<PyAny>> {
    static BUILD: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let json = serde_json::to_string(value).map_err(|cause| invalid(cause.to_string()))?;
    Ok(BUILD.import(py, MODULE, "build")?.call1((class, json))?.unbind())
}

/// Answers do not go through JSON, which would take a tenth as long as the lookup.
pub fn answer(py: Python<'_>, answer: &Answer) -> PyResult<Py<PyAny>> {
    static ANSWER: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    static HIT: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let (class, query) = (HIT.import(py, MODULE, "Hit")?, PyString::new(py, answer.query()));
    let hit = |hit: &Hit| {
        let (concept, matched) = (hit.concept(), hit.matched());
        let explanation = hit.explanation().map(|why| record(py, "Explanation", why));
        class.call1((
            &query,
            hit.term(),
            decimal(hit.confidence()),
            if hit.origin() == Origin::Approved { "approved" } else { "suggested" },
            hit.lang().as_str(),
            decimal(hit.score()),
            hit.status().map(|status| status.as_str()),
            matched.map(|(term, _)| term),
            matched.map(|(_, closeness)| format!("{closeness:?}").to_lowercase()),
            concept.and_then(Concept::id),
            concept.and_then(|concept| concept.definition(hit.lang())),
            explanation.transpose()?,
        ))
    };
    let hits = answer.iter().map(hit).collect::<PyResult<Vec<_>>>()?;
    let forbidden = answer.forbidden().iter().map(|notice| record(py, "Forbidden", notice));
    let forbidden = forbidden.collect::<PyResult<Vec<_>>>()?;
    Ok(ANSWER.import(py, MODULE, "Answer")?.call1((&query, hits, forbidden))?.unbind())
}

pub fn answers(py: Python<'_>, answers: Vec<Py<PyAny>>) -> PyResult<Py<PyAny>> {
    Ok(py.import(MODULE)?.call_method1("Answers", (answers,))?.unbind())
}

/// The double that prints as the float does, so that 0.9 is not 0.899999976 and passes `>= 0.9`.
fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

pub fn alignments(py: Python<'_>, rows: &[Alignment]) -> PyResult<Py<PyAny>> {
    let with_origin = |row: &Alignment| {
        let mut own = json!(row);
        own["origin"] = json!(row.hits.first().map(Hit::origin));
        own
    };
    record(py, "Alignment", &Vec::from_iter(rows.iter().map(with_origin)))
}

pub fn concept(concept: &Concept, snapshot: &Snapshot) -> termbridge::Result<Value> {
    let (id, source) = (snapshot.id_of(concept)?, concept.source());
    Ok(json!({"id": id, "source": source, "terms": concept.terms(), "fields": concept.fields()}))
}

pub fn import_report(py: Python<'_>, report: &ImportReport) -> PyResult<Py<PyAny>> {
    let mut own = json!(report);
    own["remarks"] = report.remarks().iter().map(|one| advised(one, one.remedies())).collect();
    record(py, "ImportReport", &own)
}

/// Python counts a text's characters, where the library counts its bytes.
pub struct Positions(Vec<usize>);

impl Positions {
    pub fn of(text: &str) -> Positions {
        Positions(text.char_indices().map(|(at, _)| at).collect())
    }

    /// Replaces the key `range` by `start` and `end`.
    pub fn place(&self, object: &mut Value, range: &Range<usize>) {
        object.as_object_mut().and_then(|keys| keys.remove("range"));
        for (key, byte) in [("start", range.start), ("end", range.end)] {
            object[key] = self.0.partition_point(|&at| at < byte).into();
        }
    }
}

pub fn warn(py: Python<'_>, notes: &[String]) -> PyResult<()> {
    notes.iter().try_for_each(|note| {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(note.replace('\0', ""))?, 1)
    })
}
