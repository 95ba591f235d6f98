//! A search task: a host's documents, and queries with their answers.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tantivy::DocId;

use crate::encode::Model;
use crate::error::{IoContext, Result};
use crate::eval::fit::task::named_languages;
use crate::format::{Input, read_judgements};
use crate::host::{Host, MemoryIndex};
use crate::index::{Index, Snapshot, Writer};
use crate::search::tantivy_0_27::counts::CountedHost;
use crate::search::tantivy_0_27::{host_error, id_of};
use crate::term::Lang;

const FIELDS: [&str; 2] = ["title", "body"];
/// The boost that `examples/cross_search.rs` gives to harvested titles.
const TITLE_BOOST: f32 = 1.25;

pub(super) struct SearchTask {
    pub name: String,
    pub languages: [Lang; 2],
    pub folder: PathBuf,
    pub host: CountedHost,
    pub queries: Vec<JudgedQuery>,
}

pub(super) struct JudgedQuery {
    pub text: String,
    /// What a person wrote for the same need in the documents' language, or else nothing.
    pub translated: String,
    pub relevant: Vec<DocId>,
}

impl SearchTask {
    pub fn read(folder: &Path) -> Result<SearchTask> {
        let (name, languages) = named_languages(folder)?;
        let documents = folder.join("docs.jsonl");
        let mut index = MemoryIndex::new(FIELDS.len(), &languages[1], None)?;
        index.add(&Input::new(&documents), &FIELDS, "id")?;
        let (searcher, fields, id) = index.finish()?;
        let mut numbers = BTreeMap::new();
        for doc in 0..searcher.num_docs() as DocId {
            let document = searcher.doc(tantivy::DocAddress::new(0, doc)).map_err(host_error)?;
            numbers.insert(id_of(&document, id).unwrap_or_default(), doc);
        }

        let judged = read_judgements(&Input::new(folder.join("search-gold.tsv")))?;
        let lines =
            |name: &str| fs::read_to_string(folder.join(name)).cannot("read", folder.join(name));
        let (queries, translated) =
            (lines("queries.txt")?, lines("translated-queries.txt").unwrap_or_default());
        let query = |(text, translated): (&str, &str)| {
            let relevant = judged.iter().filter(|(query, _)| query == text);
            let relevant = relevant.filter_map(|(_, id)| numbers.get(id).copied()).collect();
            JudgedQuery { text: text.to_owned(), translated: translated.to_owned(), relevant }
        };
        let queries = queries
            .lines()
            .zip(translated.lines().chain(std::iter::repeat("")))
            .map(query)
            .collect();
        let host =
            CountedHost { searcher, fields: fields.into_iter().zip([TITLE_BOOST, 1.0]).collect() };
        Ok(SearchTask { name, languages, folder: folder.to_owned(), host, queries })
    }

    /// Whether two tasks have the same documents, or the same first word in their names.
    pub fn shares_collection(&self, other: &SearchTask) -> bool {
        let documents = |task: &SearchTask| fs::read(task.folder.join("docs.jsonl")).ok();
        self.name.split('-').next() == other.name.split('-').next()
            || documents(self) == documents(other)
    }

    /// The same for the task in every fit, so that the vectors of its queries can be kept.
    pub fn seed(&self) -> u64 {
        crc32fast::hash(self.name.as_bytes()).into()
    }

    /// The index of the host's words and titles, and of `stored` in the queries' language. It is
    /// kept in `work` for the next fit.
    pub fn index(&self, model: &Model, stored: &[&str], work: &Path) -> Result<Snapshot> {
        let name = model.encoder().map_or("none", |encoder| &encoder.fingerprint()[..8]);
        let path = work.join(format!("{}-{name}-{}.tb", self.name, stored.len()));
        if !Index::exists(&path) {
            let mut writer = Writer::create(&path, model.clone())?;
            let host =
                Host::open(self.folder.join("docs.jsonl"), &self.languages[1])?.fields(FIELDS)?;
            host.titles([FIELDS[0]]).harvest(&mut writer)?;
            writer.add_terms(&self.languages[0], stored)?;
            writer.commit_without_learning()?;
        }
        Ok(Index::options().model(model.clone()).open(&path)?.snapshot())
    }

    /// An index whose background is the files in `dictionaries/LANGUAGES/kind`, if there are any.
    pub fn dictionary(
        &self,
        dictionaries: &Path,
        kind: &str,
        work: &Path,
    ) -> Result<Option<Snapshot>> {
        let mut languages = self.languages.each_ref().map(Lang::as_str);
        languages.sort_unstable();
        let folder = dictionaries.join(languages.join("-")).join(kind);
        let Ok(files) = fs::read_dir(&folder) else { return Ok(None) };
        let path = work.join(format!("{}-{kind}.tb", languages.join("-")));
        if !Index::exists(&path) {
            let mut writer = Writer::create(&path, Model::none())?;
            for file in files {
                let input = Input::new(file.cannot("read", &folder)?.path());
                if input.extension() != "index" {
                    writer.add_background(input)?;
                }
            }
            writer.commit()?;
        }
        Ok(Some(Index::open(&path)?.snapshot()))
    }
}
