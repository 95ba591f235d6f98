//! `termbridge.Writer`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, TryLockError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use termbridge::{Concept, Edit, Error, ErrorKind, Field, Input, Shard, Term};

use crate::arguments::{self, Each, GivenTerm, Items, OneOrMore, all, items, parsed};
use crate::error::{invalid, raised};
use crate::host::Host;
use crate::model::{GivenModel, Models};
use crate::records::{self, record};
use crate::watch::{HEARTBEAT, Watch, briefly};

/// Builds or changes an index, which has one writer at a time.
///
/// Nothing is visible before `commit`. A `with` block commits when it ends, or discards the changes
/// if it ends in an exception. A term is a language and a text, as in `("fr", "moyeu")`.
#[pyclass(frozen, module = "termbridge")]
pub struct Writer {
    writer: Mutex<Option<termbridge::Writer>>,
    /// A forked child must neither use nor free its parent's lock on the index.
    process: u32,
    pub watch: Arc<Watch>,
}

impl Drop for Writer {
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(std::mem::take(&mut self.writer));
        }
    }
}

impl Writer {
    fn new(mut writer: termbridge::Writer, watch: Arc<Watch>, reviewer: Option<String>) -> Writer {
        if let Some(name) = reviewer {
            writer.set_reviewer(name);
        }
        Writer { writer: Mutex::new(Some(writer)), process: std::process::id(), watch }
    }

    /// Waiting for another thread's call could block the very worker that runs it.
    fn with_slot<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Option<termbridge::Writer>) -> termbridge::Result<T> + Send,
    ) -> PyResult<T> {
        if self.process != std::process::id() {
            return Err(invalid("the writer belongs to the parent process; open one here"));
        }
        let mut slot = match self.writer.try_lock() {
            Ok(slot) => slot,
            Err(TryLockError::Poisoned(slot)) => slot.into_inner(),
            Err(TryLockError::WouldBlock) => {
                return Err(invalid("another call is using the writer; make one call at a time"));
            }
        };
        let slot = &mut *slot;
        self.watch.run(py, || work(slot))
    }

    pub fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut termbridge::Writer) -> termbridge::Result<T> + Send,
    ) -> PyResult<T> {
        let closed = || Error::new(ErrorKind::InvalidInput, "the writer is closed; open another");
        self.with_slot(py, |slot| work(slot.as_mut().ok_or_else(closed)?))
    }

    fn concept(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut termbridge::Writer) -> termbridge::Result<Concept> + Send,
    ) -> PyResult<Py<PyAny>> {
        let shown = self.with(py, |writer| writer.snapshot().with_unique_id(change(writer)?))?;
        record(py, "Concept", &shown)
    }
}

#[pymethods]
impl Writer {
    /// Starts a new index, which appears at `path` with its first commit.
    ///
    /// `model` is labse, minilm, none for spelling alone, a model folder, or any object with an
    /// `encode` method. `pairs` names the pairs of languages to learn, and `adapt=False` learns
    /// none. `overlap` states the share of the shorter list's terms that have a partner.
    ///
    /// `fast` encodes many terms with the model's first layers alone. `memory` is the bytes that
    /// large tables may take before they move to temporary files.
    #[staticmethod]
    #[pyo3(signature = (path, model = GivenModel::Named("labse".into()), *, replace = false, pairs = None, adapt = true, fast = false, memory = None, overlap = None, reviewer = None, device = "auto", download = true, progress = None))]
    fn create(
        py: Python<'_>,
        path: PathBuf,
        model: GivenModel,
        replace: bool,
        pairs: Option<Each<(String, String)>>,
        adapt: bool,
        fast: bool,
        memory: Option<usize>,
        overlap: Option<f32>,
        reviewer: Option<String>,
        device: &str,
        download: bool,
        progress: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Writer> {
        let watch = Watch::new(py, progress)?;
        let models = Models::new(device, download, &watch)?;
        let options = termbridge::Writer::options().progress(watch.callback());
        let options = all(pairs).into_iter().fold(options, |own, (a, b)| own.pair(a, b));
        let mut options = options.replace(replace).adapt(adapt).fast(fast).overlap(overlap);
        if let Some(bytes) = memory {
            options = options.memory(bytes);
        }
        let writer = watch.run(py, || options.create(path, models.get(model)?))?;
        Ok(Writer::new(writer, watch, reviewer))
    }

    /// Opens an index to change it, and waits `wait` seconds for another writer to finish.
    ///
    /// Changes are recorded under the name `reviewer`.
    #[staticmethod]
    #[pyo3(signature = (path, model = None, *, reviewer = None, wait = 3.0, memory = None, device = "auto", download = true, progress = None))]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        model: Option<GivenModel>,
        reviewer: Option<String>,
        wait: f64,
        memory: Option<usize>,
        device: &str,
        download: bool,
        progress: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Writer> {
        let wait = Duration::try_from_secs_f64(wait).map_err(|cause| invalid(cause.to_string()))?;
        let watch = Watch::new(py, progress)?;
        let models = Models::new(device, download, &watch)?;
        let options = termbridge::Writer::options().progress(watch.callback());
        let mut options = briefly(py, || models.for_writing(options, &path, model))?;
        if let Some(bytes) = memory {
            options = options.memory(bytes);
        }
        let start = Instant::now();
        // It waits in slices, so that Ctrl-C is seen.
        loop {
            match py.detach(|| options.clone().wait(wait.min(HEARTBEAT)).open(&path)) {
                Err(error) if error.kind() == ErrorKind::Locked && start.elapsed() < wait => {
                    py.check_signals()?;
                }
                opened => return Ok(Writer::new(opened.map_err(raised)?, watch, reviewer)),
            }
        }
    }

    /// Reads a termbase or a review sheet, of any format.
    ///
    /// `languages` are those of a file that names none. `source` names the termbase that its ids
    /// belong to. `columns` says what a header means, as in `{"id": "lang:id"}`, and `statuses`
    /// what a status does. `sync` removes the concepts that the file no longer has. If the file conflicts
    /// with later changes the call fails, unless `prefer` names the winner: "stored" or "file".
    #[pyo3(signature = (path, *, encoding = None, languages = None, source = None, columns = None, statuses = None, header = None, split_cells = true, sync = false, prefer = None))]
    fn import_file(
        &self,
        py: Python<'_>,
        path: PathBuf,
        encoding: Option<&str>,
        languages: Option<Each<String>>,
        source: Option<&str>,
        columns: Option<Items<String, String>>,
        statuses: Option<Items<String, String>>,
        header: Option<bool>,
        split_cells: bool,
        sync: bool,
        prefer: Option<&str>,
    ) -> PyResult<Py<PyAny>> {
        let mut input = arguments::input(path, encoding, &all(languages)).split_cells(split_cells);
        if let Some(source) = source {
            input = input.source(source);
        }
        if let Some(header) = header {
            input = input.header(header);
        }
        if let Some(side) = prefer {
            input = input.prefer(parsed(side)?);
        }
        for (header, meaning) in items(columns) {
            input = input.column(header, meaning);
        }
        for (value, status) in items(statuses) {
            input = input.status(value, parsed(&status)?);
        }
        let report = self.with(py, |writer| match sync {
            true => Ok(writer.sync([input])?.remove(0)),
            false => writer.import(input),
        })?;
        records::import_report(py, &report)
    }

    /// Reads a list of unpaired terms, one a line.
    #[pyo3(signature = (lang, path, *, encoding = None))]
    fn import_terms(
        &self,
        py: Python<'_>,
        lang: &str,
        path: PathBuf,
        encoding: Option<&str>,
    ) -> PyResult<Py<PyAny>> {
        let input = arguments::input(path, encoding, &[]);
        records::import_report(py, &self.with(py, |writer| writer.import_terms(lang, input))?)
    }

    /// Adds the terms of a file that `write_shard` wrote, with their vectors.
    fn import_shard(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |writer| writer.import_shard(&Shard::open(path)?))
    }

    /// Reads a dictionary or a translation memory as evidence for search, and returns the number
    /// of pairs that it taught. No pair is ever offered by a lookup or exported.
    #[pyo3(signature = (path, *, encoding = None, languages = None))]
    fn add_background(
        &self,
        py: Python<'_>,
        path: PathBuf,
        encoding: Option<&str>,
        languages: Option<Each<String>>,
    ) -> PyResult<usize> {
        let input = arguments::input(path, encoding, &all(languages));
        self.with(py, |writer| writer.add_background(input))
    }

    /// Drops the background that came from the file of this name.
    fn remove_background(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.with(py, |writer| writer.remove_background(name))
    }

    /// Learns the words of a host's documents, given as a `Host` or as mappings such as dicts. It
    /// returns the number of terms, or for an update the number of documents.
    ///
    /// `fields` are those to read, by default every text, and `titles` the short ones to take whole.
    /// `id` names the field that tells the documents apart. With `update` the documents are added to
    /// the others, and the ids in `delete` are gone. Otherwise they take the others' place, which
    /// needs `replace` if over half of the words would go. Mappings may have up to 256 MiB of text.
    #[pyo3(signature = (lang, documents, *, id = None, fields = None, titles = None, update = false, delete = None, replace = false, passages = false, collection = "", min_documents = 1, max_terms = None))]
    fn harvest(
        &self,
        py: Python<'_>,
        lang: &str,
        documents: Bound<'_, PyAny>,
        id: Option<&str>,
        fields: Option<Each<String>>,
        titles: Option<Each<String>>,
        update: bool,
        delete: Option<Each<Bound<'_, PyAny>>>,
        replace: bool,
        passages: bool,
        collection: &str,
        min_documents: u32,
        max_terms: Option<usize>,
    ) -> PyResult<usize> {
        if update && replace || delete.is_some() && !update {
            return Err(invalid("delete goes only with update=True, and replace only without it"));
        }
        let deleted = all(delete).into_iter().map(|id| Ok(id.str()?.to_string()));
        let deleted = deleted.collect::<PyResult<Vec<String>>>()?;
        let (kept, mut lines) = (documents.cast::<Host>().ok().map(Bound::get), String::new());
        if kept.is_none() {
            lines = py
                .import("termbridge._convert")?
                .call_method1("to_json_lines", (&documents, id))?
                .extract()?;
        }
        let (count, missing) = self.with(py, |writer| {
            let host = match kept {
                Some(host) => host.open(lang)?,
                None => termbridge::Host::open(
                    Input::from_reader("the list of documents", lines.as_bytes())?,
                    lang,
                )?,
            };
            let mut host = host.fields(all(fields))?.titles(all(titles)).collection(collection);
            if let Some(id) = id {
                host = host.id(id);
            }
            if let Some(most) = max_terms {
                host = host.max_terms(most);
            }
            let host = host.replace(replace).passages(passages).min_documents(min_documents);
            if !update {
                return Ok((host.harvest(writer)?, Vec::new()));
            }
            let read = host.update(writer, &Vec::from_iter(deleted.iter().map(String::as_str)))?;
            Ok((read.documents, read.missing_fields))
        })?;
        let note = |field| format!("none of these documents has the field {field}");
        records::warn(py, &Vec::from_iter(missing.iter().map(note))).map(|()| count)
    }

    /// Stores the vectors of a language's common words at the next commit, so that queries in that
    /// language are expanded well where there is no model.
    fn prepare_queries(&self, py: Python<'_>, lang: &str) -> PyResult<()> {
        self.with(py, |writer| writer.prepare_queries(lang))
    }

    /// Adds unpaired terms, which can be suggested as translations.
    fn add_terms(&self, py: Python<'_>, lang: &str, terms: Each<String>) -> PyResult<()> {
        self.with(py, |writer| writer.add_terms(lang, terms.0))
    }

    /// Takes terms out of the index, and returns those that it did not have.
    fn remove_terms(
        &self,
        py: Python<'_>,
        lang: &str,
        terms: Each<String>,
    ) -> PyResult<Vec<String>> {
        self.with(py, |writer| {
            Ok(writer.remove_terms(lang, &terms.0)?.iter().map(ToString::to_string).collect())
        })
    }

    /// Adds an approved concept, as in `{"en": "hub", "fr": ["moyeu", "noyau"]}`.
    ///
    /// It replaces any with the same `source` and `id`. `fields` may hold a definition and others.
    #[pyo3(signature = (terms, *, id = None, source = None, fields = None))]
    fn add_concept(
        &self,
        py: Python<'_>,
        terms: Items<String, OneOrMore<String>>,
        id: Option<&str>,
        source: Option<&str>,
        fields: Option<Items<String, String>>,
    ) -> PyResult<Py<PyAny>> {
        self.concept(py, |writer| {
            let mut concept = Concept::new();
            if let Some(id) = id {
                concept = concept.with_id(id);
            }
            if let Some(source) = source {
                concept = concept.with_source(source);
            }
            for (lang, texts) in terms.0 {
                for text in texts.0 {
                    concept = concept.with_term(Term::new(&lang, text)?);
                }
            }
            let fields = items(fields).into_iter().map(|(name, value)| Field::new(name, value));
            concept = fields.fold(concept, Concept::with_field);
            writer.add_concept(concept.clone()).map(|()| concept)
        })
    }

    /// Changes a concept, and returns it as it now is.
    ///
    /// Terms are removed first, then renamed, then added, and then given a status: preferred,
    /// admitted, deprecated, forbidden or None. A field with an empty value is removed.
    #[pyo3(signature = (id, *, add = None, remove = None, rename = None, status = None, definition = None, fields = None))]
    fn edit(
        &self,
        py: Python<'_>,
        id: &str,
        add: Option<Each<GivenTerm>>,
        remove: Option<Each<GivenTerm>>,
        rename: Option<Items<GivenTerm, String>>,
        status: Option<Items<GivenTerm, Option<String>>>,
        definition: Option<String>,
        fields: Option<Items<String, String>>,
    ) -> PyResult<Py<PyAny>> {
        let mut edits = Vec::from_iter(all(remove).into_iter().map(|term| Edit::Remove(term.0)));
        edits.extend(items(rename).into_iter().map(|(term, text)| Edit::Rename(term.0, text)));
        edits.extend(all(add).into_iter().map(|term| Edit::Add(term.0)));
        for (term, status) in items(status) {
            edits.push(Edit::Status(term.0, status.as_deref().map(parsed).transpose()?));
        }
        edits.extend(definition.map(Edit::Definition));
        edits.extend(
            items(fields).into_iter().map(|(name, value)| Edit::Field(Field::new(name, value))),
        );
        self.concept(py, |writer| writer.edit(id, edits))
    }

    /// Makes several concepts one, under the id of the first, and returns it.
    fn merge(&self, py: Python<'_>, ids: Each<String>) -> PyResult<Py<PyAny>> {
        self.concept(py, |writer| writer.merge(ids.0))
    }

    /// Puts a new text in the place of a term in every concept, and forbids the old term there.
    /// Returns those concepts.
    fn replace_term(&self, py: Python<'_>, old: GivenTerm, new: &str) -> PyResult<Py<PyAny>> {
        let concepts = self.with(py, |writer| {
            let (concepts, snapshot) = (writer.replace_term(old.0, new)?, writer.snapshot());
            concepts
                .into_iter()
                .map(|own| snapshot.with_unique_id(own))
                .collect::<Result<Vec<_>, _>>()
        })?;
        record(py, "Concept", &concepts)
    }

    /// Removes a concept, and returns it.
    fn remove_concept(&self, py: Python<'_>, id: &str) -> PyResult<Py<PyAny>> {
        self.concept(py, |writer| writer.remove_by_id(id))
    }

    /// Approves two terms as translations of each other.
    fn accept(&self, py: Python<'_>, source: GivenTerm, target: GivenTerm) -> PyResult<()> {
        self.with(py, |writer| writer.accept(source.0, target.0))
    }

    /// Approves many pairs of terms, as one change.
    fn accept_all(&self, py: Python<'_>, pairs: Each<(GivenTerm, GivenTerm)>) -> PyResult<()> {
        let accept = |writer: &mut termbridge::Writer| {
            pairs.0.into_iter().try_for_each(|(source, target)| writer.accept(source.0, target.0))
        };
        self.with(py, |writer| writer.as_one_change(accept))
    }

    /// Records that two terms do not translate each other.
    fn reject(&self, py: Python<'_>, source: GivenTerm, target: GivenTerm) -> PyResult<()> {
        self.with(py, |writer| writer.reject(source.0, target.0))
    }

    /// Rejects a translation, and lists it as a forbidden term of the source's concept.
    fn forbid(&self, py: Python<'_>, source: GivenTerm, target: GivenTerm) -> PyResult<()> {
        self.with(py, |writer| writer.forbid(source.0, target.0))
    }

    /// Takes back the decision on a pair, and returns whether there was one.
    fn withdraw(&self, py: Python<'_>, source: GivenTerm, target: GivenTerm) -> PyResult<bool> {
        self.with(py, |writer| writer.withdraw(source.0, target.0))
    }

    /// Takes back a change of the history, and returns its number. By default that is the latest
    /// change that is neither an undo nor undone.
    #[pyo3(signature = (change = None))]
    fn undo(&self, py: Python<'_>, change: Option<u64>) -> PyResult<u64> {
        self.with(py, |writer| writer.undo(change))
    }

    /// Commits, and forgets every change so far. The concepts and decisions stay.
    fn purge_history(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, termbridge::Writer::purge_history)
    }

    /// Commits, and takes a reviewer's name out of the history, the decisions and the concepts.
    /// Returns the number of places that had it.
    fn purge_reviewer(&self, py: Python<'_>, name: &str) -> PyResult<usize> {
        self.with(py, |writer| writer.purge_reviewer(name))
    }

    /// Encodes the new terms and makes every change visible, all or nothing.
    ///
    /// With `learn=False` it never takes long, and leaves learning to a later `compact`.
    #[pyo3(signature = (*, learn = true))]
    fn commit(&self, py: Python<'_>, learn: bool) -> PyResult<Py<PyAny>> {
        let commit = if learn {
            termbridge::Writer::commit
        } else {
            termbridge::Writer::commit_without_learning
        };
        record(py, "CommitReport", &self.with(py, commit)?)
    }

    /// Commits, and learns the ranking afresh.
    fn compact(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        record(py, "CommitReport", &self.with(py, termbridge::Writer::compact)?)
    }

    /// Discards what was not committed, and frees the index for another writer.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.with_slot(py, |slot| {
            *slot = None;
            Ok(())
        })
    }

    fn __enter__(this: Py<Writer>) -> Py<Writer> {
        this
    }

    #[pyo3(signature = (kind, _exception, _traceback, /))]
    fn __exit__(
        &self,
        py: Python<'_>,
        kind: Option<Py<PyAny>>,
        _exception: Py<PyAny>,
        _traceback: Py<PyAny>,
    ) -> PyResult<()> {
        self.with_slot(py, |slot| {
            slot.take().filter(|_| kind.is_none()).map_or(Ok(()), |mut own| own.commit().map(drop))
        })
    }
}
