//! `termbridge.Index`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::json;
use termbridge::{Concept, Input, Output, Snapshot, Verifier};

use crate::arguments::{self, Each, GivenSegment, GivenTerm, OneOrMore, all, parsed};
use crate::error::invalid;
use crate::model::{GivenModel, Models};
use crate::pair::Pair;
use crate::records::{record, record_in};
use crate::watch::{Watch, briefly};

/// An index that is open for reading. Threads can share it.
///
/// Opening reads almost nothing. The index's own model is found, and downloaded if it must be, at
/// the first phrase that the index does not hold. Give `model` if that is an object of your own,
/// or a folder that has moved.
#[pyclass(frozen, module = "termbridge")]
pub struct Index {
    pub index: termbridge::Index,
    path: PathBuf,
    watch: Arc<Watch>,
}

#[pymethods]
impl Index {
    #[new]
    #[pyo3(signature = (path, model = None, *, device = "auto", download = true, progress = None))]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        model: Option<GivenModel>,
        device: &str,
        download: bool,
        progress: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Index> {
        let watch = Watch::new(py, progress)?;
        let models = Models::new(device, download, &watch)?;
        let index = briefly(py, || models.open(&path, model))?;
        Ok(Index { index, path, watch })
    }

    /// Looks up from the language `source` into `target`, in the index as it now is.
    ///
    /// `ranking` is auto, cosine, csls or isf. `exact` scans every vector instead of walking the
    /// graph. `subject` keeps the hits whose concept is in that subject field.
    #[pyo3(signature = (source, target, *, ranking = "auto", exact = false, subject = None))]
    fn pair(
        &self,
        py: Python<'_>,
        source: &str,
        target: &str,
        ranking: &str,
        exact: bool,
        subject: Option<&str>,
    ) -> PyResult<Pair> {
        let pair = briefly(py, || {
            let pair =
                self.index.snapshot().pair(source, target)?.ranking(ranking.parse()?).exact(exact);
            if let Some(subject) = subject { pair.subject(subject) } else { Ok(pair) }
        })?;
        Ok(Pair::new(pair, self.watch.clone()))
    }

    /// Moves on to the latest commit, and returns whether it is a new one. Pairs that were taken
    /// earlier stay as they are.
    fn reload(&self, py: Python<'_>) -> PyResult<bool> {
        briefly(py, || self.index.reload())
    }

    /// Loads the model now. Before a fork, that lets the workers share it.
    fn warm_up(&self, py: Python<'_>) -> PyResult<()> {
        self.watch.run(py, || self.index.warm_up())
    }

    /// The index's counts and model.
    fn info(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let snapshot = self.index.snapshot();
        let mut summary = json!(snapshot.summary());
        summary["model"] = json!(snapshot.model().map(|model| model.name()));
        record(py, "Info", &summary)
    }

    /// Every concept, or those that have a term, as in `("en", "hub")`.
    #[pyo3(signature = (term = None))]
    fn concepts(&self, py: Python<'_>, term: Option<GivenTerm>) -> PyResult<Py<PyAny>> {
        let found = self.shown(py, |snapshot| match term {
            Some(GivenTerm(term)) => snapshot.concepts_with_term(term.lang(), term.text()),
            None => snapshot.concepts().collect(),
        })?;
        record(py, "Concept", &found)
    }

    /// The concept with this id, or None.
    fn concept(&self, py: Python<'_>, id: &str) -> PyResult<Py<PyAny>> {
        match &self.shown(py, |snapshot| snapshot.concepts_with_id(id))?[..] {
            found @ ([] | [_]) => record(py, "Concept", &found.first()),
            several => {
                let ids = Vec::from_iter(
                    several.iter().map(|one| format!("{:?}", one.id().unwrap_or_default())),
                );
                let message =
                    format!("several sources use the id {id:?}; write {}", ids.join(" or "));
                Err(invalid(message))
            }
        }
    }

    /// Every decision, oldest first.
    fn decisions(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let decisions = briefly(py, || self.index.snapshot().list_decisions(0..usize::MAX))?;
        record(py, "Decision", &decisions)
    }

    /// The changes to the concepts and decisions, newest first: all, or those to one concept.
    #[pyo3(signature = (id = None, *, limit = None))]
    fn history(
        &self,
        py: Python<'_>,
        id: Option<&str>,
        limit: Option<usize>,
    ) -> PyResult<Py<PyAny>> {
        let snapshot = self.index.snapshot();
        let entries = briefly(py, || {
            let history =
                id.map_or_else(|| Ok(snapshot.history()), |id| snapshot.history().of_concept(id))?;
            history.take(limit.unwrap_or(usize::MAX)).collect::<termbridge::Result<Vec<_>>>()
        })?;
        record(py, "HistoryEntry", &entries)
    }

    /// Every term of a language, in the order that they were added.
    fn terms(&self, py: Python<'_>, lang: &str) -> PyResult<Py<PyAny>> {
        record(py, "Term", &briefly(py, || self.index.snapshot().list_terms(lang, 0..usize::MAX))?)
    }

    /// The terms that start with a text, whatever its case and accents.
    #[pyo3(signature = (lang, prefix, k = 10))]
    fn complete(&self, py: Python<'_>, lang: &str, prefix: &str, k: usize) -> PyResult<Py<PyAny>> {
        record(py, "Term", &briefly(py, || self.index.snapshot().complete(lang, prefix, k))?)
    }

    /// The terms that are spelt like a text, in spite of typos, the nearest first.
    #[pyo3(signature = (lang, text, k = 10))]
    fn find(&self, py: Python<'_>, lang: &str, text: &str, k: usize) -> PyResult<Py<PyAny>> {
        record(py, "Term", &briefly(py, || self.index.snapshot().search_terms(lang, text, k))?)
    }

    /// The stored terms in a text, inflected or not, in the order that they start.
    fn spot(&self, py: Python<'_>, lang: &str, text: &str) -> PyResult<Py<PyAny>> {
        record_in(text, py, "Spot", &briefly(py, || self.index.snapshot().spot(lang, text))?)
    }

    /// Checks translated files against the termbase: XLIFF, TMX, PO, Qt's .ts, .xcstrings or two
    /// columns. With `source_file` they are JSON, ARB, Android's XML or .properties.
    ///
    /// `languages` gives the source's and the target's, for a file that names none. `consistency`
    /// also finds the terms that are translated in several ways. The findings that the file
    /// `baseline` accepts are left out, and `update_baseline` writes all findings to it. `ignore`
    /// lists kinds of finding to leave out. `use_model` has the model guess what the translator
    /// wrote instead. `output` also writes the findings to an .xlsx or .csv file.
    #[pyo3(signature = (files, *, source_file = None, languages = None, encoding = None, consistency = false, baseline = None, update_baseline = false, ignore = None, use_model = true, output = None))]
    fn verify(
        &self,
        py: Python<'_>,
        files: OneOrMore<PathBuf>,
        source_file: Option<PathBuf>,
        languages: Option<Each<String>>,
        encoding: Option<&str>,
        consistency: bool,
        baseline: Option<PathBuf>,
        update_baseline: bool,
        ignore: Option<Each<String>>,
        use_model: bool,
        output: Option<PathBuf>,
    ) -> PyResult<Py<PyAny>> {
        let (verifier, watch) = self.verifier(py, consistency, ignore, use_model)?;
        let verifier = match (baseline, update_baseline) {
            (Some(path), true) => verifier.update_baseline(path),
            (Some(path), false) => verifier.baseline(path),
            (None, true) => return Err(invalid("update_baseline needs a baseline")),
            (None, false) => verifier,
        };
        let source = arguments::inputs(source_file.as_slice(), encoding, &[]);
        let inputs = arguments::inputs(&files.0, encoding, &all(languages)).into_iter();
        let paired = |input| source.iter().cloned().fold(input, Input::translation_of);
        let inputs = Vec::from_iter(inputs.map(paired));
        let output = output.map(|path| Output::new(path).findings_sheet());
        let output = arguments::output(output, &files.0, Some(&self.index.snapshot()))?;
        let verification = watch.run(py, || {
            let verification = verifier.verify_files(inputs)?;
            if let Some(output) = output {
                verification.write_sheet(output)?;
            }
            Ok(verification)
        })?;
        record(py, "Verification", &verification)
    }

    /// The same for pairs of a text in the language `source` and its translation in `target`.
    #[pyo3(signature = (source, target, segments, *, consistency = false, ignore = None, use_model = true))]
    fn verify_segments(
        &self,
        py: Python<'_>,
        source: &str,
        target: &str,
        segments: Each<GivenSegment>,
        consistency: bool,
        ignore: Option<Each<String>>,
        use_model: bool,
    ) -> PyResult<Py<PyAny>> {
        let (verifier, watch) = self.verifier(py, consistency, ignore, use_model)?;
        let segments = segments.0.into_iter().map(|segment| segment.0);
        record(py, "Verification", &watch.run(py, || verifier.verify(source, target, segments))?)
    }

    /// Writes the termbase to a file, whose ending tells the format unless `format` does.
    ///
    /// `languages` keeps those alone, and `candidates` adds the unpaired terms. `reviews` adds
    /// the reviewers' names, comments and decisions, which JSON Lines always has.
    #[pyo3(signature = (path, *, format = None, languages = None, candidates = false, reviews = false))]
    fn export(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        languages: Option<Each<String>>,
        candidates: bool,
        reviews: bool,
    ) -> PyResult<Py<PyAny>> {
        let mut output =
            Output::new(path).languages(all(languages)).candidates(candidates).reviews(reviews);
        if let Some(format) = format {
            output = output.format(format);
        }
        record(py, "ExportReport", &self.watch.run(py, || self.index.snapshot().export(output))?)
    }

    fn __repr__(&self) -> String {
        format!("termbridge.Index({:?})", self.path)
    }
}

impl Index {
    pub fn own_model(&self, models: &Models) -> termbridge::Result<termbridge::Model> {
        self.index
            .snapshot()
            .model()
            .map_or(Ok(termbridge::Model::none()), models.later(&self.path))
    }

    fn shown(
        &self,
        py: Python<'_>,
        find: impl FnOnce(&Snapshot) -> termbridge::Result<Vec<Concept>> + Send,
    ) -> PyResult<Vec<Concept>> {
        let snapshot = self.index.snapshot();
        briefly(py, || {
            find(&snapshot)?.into_iter().map(|one| snapshot.with_unique_id(one)).collect()
        })
    }

    fn verifier(
        &self,
        py: Python<'_>,
        consistency: bool,
        ignore: Option<Each<String>>,
        use_model: bool,
    ) -> PyResult<(Verifier, Arc<Watch>)> {
        let (verifier, watch) = (self.index.snapshot().verifier(), self.watch.for_one_call(py));
        let mut verifier =
            verifier.consistency(consistency).use_model(use_model).progress(watch.callback());
        for kind in all(ignore) {
            verifier = verifier.ignore(parsed(&kind)?);
        }
        Ok((verifier, watch))
    }
}
