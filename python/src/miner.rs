//! `termbridge.Miner`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use termbridge::{Input, Output, Snapshot, corpus};

use crate::arguments::{self, Each, OneOrMore, all, parsed};
use crate::index::Index;
use crate::model::{GivenModel, Models};
use crate::records::{self, record};
use crate::watch::Watch;
use crate::writer::Writer;

/// Finds terms in documents, and pairs of terms in parallel text.
///
/// What `termbase` approves is marked, and what it rejects is never proposed. `model` is the
/// termbase's unless it is given, and else labse. `multi_word` keeps terms of several words alone,
/// and `names` keeps proper names. A file that is skipped gives a warning.
#[pyclass(frozen, module = "termbridge")]
pub struct Miner {
    miner: corpus::Miner,
    termbase: Option<Snapshot>,
    watch: Arc<Watch>,
}

#[pymethods]
impl Miner {
    #[new]
    #[pyo3(signature = (model = None, *, termbase = None, multi_word = false, names = false, min_frequency = 1, limit = None, device = "auto", download = true, progress = None))]
    fn new(
        py: Python<'_>,
        model: Option<GivenModel>,
        termbase: Option<Py<Index>>,
        multi_word: bool,
        names: bool,
        min_frequency: u32,
        limit: Option<usize>,
        device: &str,
        download: bool,
        progress: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Miner> {
        let watch = Watch::new(py, progress)?;
        let (models, index) =
            (Models::new(device, download, &watch)?, termbase.as_ref().map(Py::get));
        let model = watch.run(py, || match (model, index) {
            (None, Some(index)) => index.own_model(&models),
            (given, _) => models.get(given.unwrap_or(GivenModel::Named("labse".into()))),
        })?;
        let termbase = index.map(|index| index.index.snapshot());
        let miner = corpus::Miner::new(model).multi_word(multi_word).names(names);
        let mut miner = miner.min_frequency(min_frequency).progress(watch.callback());
        if let Some(limit) = limit {
            miner = miner.limit(limit);
        }
        if let Some(snapshot) = &termbase {
            miner = miner.termbase(snapshot.clone());
        }
        Ok(Miner { miner, termbase, watch })
    }

    /// The terms of files or folders of text, Markdown, HTML, DOCX, PDF or memories, best first.
    #[pyo3(signature = (lang, paths, *, encoding = None))]
    fn extract(
        &self,
        py: Python<'_>,
        lang: &str,
        paths: OneOrMore<PathBuf>,
        encoding: Option<&str>,
    ) -> PyResult<Py<PyAny>> {
        let inputs = arguments::inputs(&paths.0, encoding, &[]);
        let found = self.watch.run(py, || self.miner.extract(lang, inputs))?;
        records::warn(py, &found.skipped)?;
        record(py, "ExtractedTerm", &found.items)
    }

    /// The pairs of terms in a memory, a program's catalogue or two-column TSV. Files that are
    /// line-aligned, or have one language's messages under keys, come in twos.
    ///
    /// `order` is "importance" or "confidence". `terms` are translated in the place of extracted
    /// ones. `review` also writes the pairs as an .xlsx or .csv sheet.
    #[pyo3(signature = (source, target, paths, *, terms = None, order = "importance", encoding = None, languages = None, review = None))]
    fn mine(
        &self,
        py: Python<'_>,
        source: &str,
        target: &str,
        paths: OneOrMore<PathBuf>,
        terms: Option<Each<String>>,
        order: &str,
        encoding: Option<&str>,
        languages: Option<Each<String>>,
        review: Option<PathBuf>,
    ) -> PyResult<Py<PyAny>> {
        let inputs = arguments::inputs(&paths.0, encoding, &all(languages));
        let review = review.map(|path| Output::new(path).review_sheet());
        let review = arguments::output(review, &paths.0, self.termbase.as_ref())?;
        let miner = self.miner.clone().order(parsed(order)?);
        let found = self.watch.run(py, || {
            let found = match terms {
                Some(Each(terms)) => miner.translate(source, target, inputs, &terms),
                None => miner.mine(source, target, inputs),
            }?;
            if let Some(sheet) = review {
                self.miner.write_review(&found.items, sheet)?;
            }
            Ok(found)
        })?;
        records::warn(py, &found.skipped)?;
        record(py, "MinedPair", &found.items)
    }

    /// Extracts the terms of two languages' texts, commits them through `writer`, and aligns them.
    ///
    /// `source` and `target` are each a language and a file or folder. The texts need not be
    /// translations of each other.
    fn glossary(
        &self,
        py: Python<'_>,
        writer: &Writer,
        source: (String, PathBuf),
        target: (String, PathBuf),
    ) -> PyResult<Py<PyAny>> {
        let [source, target] = [source, target].map(|(lang, path)| (lang, Input::new(path)));
        // The commit reports to the writer, so all of the work does.
        let miner = self.miner.clone().progress(writer.watch.callback());
        let found = writer.with(py, |writer| miner.glossary(writer, source, target))?;
        records::warn(py, &found.skipped)?;
        record(py, "Alignment", &found.rows)
    }
}
