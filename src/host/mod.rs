//! A search application's documents, wherever they are: harvesting them, and searching them.

mod analyser;
mod document;
mod harvest;
mod opensearch;
mod reading;
#[cfg(feature = "serve")]
mod ready;
mod search;
mod tantivy_host;
mod texts;
mod update;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "serve")]
pub(crate) use ready::{ReadyHost, SearchComparison};
pub use search::{Found, HostSearch};
#[cfg(feature = "fit")]
pub(crate) use tantivy_host::MemoryIndex;
pub use update::UpdateReport;

use crate::error::{Error, IoContext, Result};
use crate::format::Input;
use crate::search::Reranker;
use crate::search::vocabulary::MOST_TERMS;
use crate::store::Collection;
use crate::term::{Lang, limits};

/// A collection of documents in a tantivy folder, a JSON Lines file or an OpenSearch index.
///
/// ```no_run
/// use termbridge::{ExpandOptions, Host, Index, Model, Writer};
///
/// let shop = Host::open("products.jsonl", "de")?.fields(["name^2", "description"])?.id("sku");
/// let mut writer = Writer::create("words.tb", Model::labse().fetch()?)?;
/// shop.harvest(&mut writer)?;
/// writer.commit()?;
///
/// let en_de = Index::open("words.tb")?.snapshot().pair("en", "de")?;
/// let search = shop.search(en_de, ExpandOptions::default())?;
/// println!("{:?}", search.translated("running shoes", 10)?);
/// # Ok::<(), termbridge::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Host {
    location: Location,
    lang: Lang,
    /// The fields' names, each with its boost.
    fields: Vec<(String, f32)>,
    titles: Vec<String>,
    id: Option<String>,
    /// The steps of each stated analyser, by its name. Those under `""` serve any other.
    analysers: BTreeMap<String, String>,
    collection: String,
    min_documents: u32,
    max_terms: usize,
    passages: bool,
    replace: bool,
    rerankers: Vec<Arc<dyn Reranker>>,
}

#[derive(Clone, Debug)]
enum Location {
    Tantivy(tantivy::Index),
    JsonLines(Input),
    OpenSearch(opensearch::OpenSearchClient),
}

impl Location {
    fn open(input: Input) -> Result<Location> {
        let Some(path) = input.on_disk() else { return Ok(Location::JsonLines(input)) };
        if let Some(url) = path.to_str().filter(|text| text.contains("://")) {
            return opensearch::OpenSearchClient::new(url).map(Location::OpenSearch);
        }
        if !path.metadata().cannot("open", path)?.is_dir() {
            return Ok(Location::JsonLines(input));
        }
        tantivy::Index::open_in_dir(path).map(Location::Tantivy).map_err(|cause| {
            let path = path.display();
            Error::invalid(format!("cannot open {path} as a tantivy 0.27 index: {cause}"))
        })
    }
}

impl Host {
    /// Takes the URL of an OpenSearch or Elasticsearch index, the folder of a tantivy index, or a
    /// file with a JSON object on each line. The documents are in `lang`. No server is asked yet.
    ///
    /// A URL may have a user and a password, as in `https://me:secret@localhost:9200/shop`.
    pub fn open(location: impl Into<Input>, lang: impl AsRef<str>) -> Result<Host> {
        Ok(Host {
            lang: lang.as_ref().parse()?,
            location: Location::open(location.into())?,
            fields: Vec::new(),
            titles: Vec::new(),
            id: None,
            analysers: BTreeMap::new(),
            collection: String::new(),
            min_documents: 1,
            max_terms: MOST_TERMS,
            passages: false,
            replace: false,
            rerankers: Vec::new(),
        })
    }

    /// Takes documents as values, each of which serialises to a JSON object, to
    /// [harvest](Self::harvest), [update](Self::update) or search. Together they may take 256 MiB.
    pub fn of_documents<D: serde::Serialize>(
        documents: impl IntoIterator<Item = D>,
        lang: impl AsRef<str>,
    ) -> Result<Host> {
        let mut lines = Vec::new();
        for document in documents {
            serde_json::to_writer(&mut lines, &document)
                .map_err(|cause| Error::invalid(format!("a document is no JSON: {cause}")))?;
            lines.push(b'\n');
            limits::UNPACKED.check(lines.len())?;
        }
        Host::open(Input::from_reader("the list of documents", &lines[..])?, lang)
    }

    /// Names the text fields, each perhaps with a boost, as in `title^2`. A dot reaches into an
    /// object. If no field is named, a harvest takes every text field.
    pub fn fields<T: AsRef<str>>(mut self, fields: impl IntoIterator<Item = T>) -> Result<Host> {
        let parse = |field: T| {
            let (name, boost) = field.as_ref().rsplit_once('^').unwrap_or((field.as_ref(), "1"));
            match boost.parse() {
                Ok(boost @ 1e-3..=1e3) => Ok((name.to_owned(), boost)),
                _ => Err(Error::invalid(format!(
                    "the boost of {name} is no number from 0.001 to 1000; write one as in {name}^2"
                ))),
            }
        };
        self.fields = fields.into_iter().map(parse).collect::<Result<_>>()?;
        Ok(self)
    }

    /// Names the short fields whose values a harvest takes whole.
    pub fn titles<T: Into<String>>(self, fields: impl IntoIterator<Item = T>) -> Host {
        Host { titles: fields.into_iter().map(Into::into).collect(), ..self }
    }

    /// Names the stored field that tells the documents apart. OpenSearch's own is `_id`.
    pub fn id(self, field: impl Into<String>) -> Host {
        Host { id: Some(field.into()), ..self }
    }

    /// States the analyser of a tantivy index that has its application's own, since an index stores
    /// only the name. The steps are any of `lowercase`, `stop`, `stem` and `ascii`, with commas
    /// between and in the application's order. They apply to runs of letters and digits.
    ///
    /// `NAME=STEPS` states just the analyser of that name, for an index that has several. A file is
    /// searched with the steps that have no name, or else with `lowercase,stem`.
    ///
    /// ```no_run
    /// let host = termbridge::Host::open("documents/", "fr")?
    ///     .analyser("lowercase,stop,stem")?
    ///     .analyser("titles=lowercase,ascii")?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn analyser(mut self, steps: &str) -> Result<Host> {
        let (name, steps) = steps.rsplit_once('=').unwrap_or(("", steps));
        analyser::from_steps(steps, &self.lang)?;
        self.analysers.insert(name.to_owned(), steps.to_owned());
        Ok(self)
    }

    /// Names the host, where several share one termbridge index and a language.
    pub fn collection(self, name: impl Into<String>) -> Host {
        Host { collection: name.into(), ..self }
    }

    /// Leaves out of a harvest the words that fewer documents have. The default is 1.
    pub fn min_documents(self, count: u32) -> Host {
        Host { min_documents: count, ..self }
    }

    /// Limits a harvest to this many of the commonest words, and as many titles. The default is 200,000.
    pub fn max_terms(self, count: usize) -> Host {
        Host { max_terms: count, ..self }
    }

    /// Whether a harvest stores [passages](crate::Writer::set_passages), and whether a search
    /// reranks by the stored passages. The default is no. Once a collection has passages, every
    /// harvest that knows the [ids](Self::id) keeps them up to date.
    pub fn passages(self, passages: bool) -> Host {
        Host { passages, ..self }
    }

    /// Whether a [harvest](Self::harvest) takes the place of the collection, however few its documents
    /// are. The default is no.
    pub fn replace(self, replace: bool) -> Host {
        Host { replace, ..self }
    }

    /// Adds a reranker for searches, which runs after any passages. It gets the text of the fields
    /// that are searched.
    pub fn reranker(mut self, reranker: impl Reranker + 'static) -> Host {
        self.rerankers.push(Arc::new(reranker));
        self
    }

    /// Sends this `Authorization` header to OpenSearch, such as `Bearer …` or `ApiKey …`, unless
    /// the URL has a user.
    pub fn authorization(mut self, header: &str) -> Host {
        if let Location::OpenSearch(client) = &mut self.location {
            client.authorize(header);
        }
        self
    }

    /// Trusts the certificate authorities in this PEM file for OpenSearch, in place of the system's.
    pub fn certificate_authority(mut self, file: impl AsRef<Path>) -> Result<Host> {
        if let Location::OpenSearch(client) = &mut self.location {
            let pem = std::fs::read(&file).cannot("read", &file)?;
            client.trust(&pem).map_err(|error| error.within(file.as_ref().display()))?;
        }
        Ok(self)
    }

    fn named_collection(&self) -> Collection {
        Collection { name: self.collection.clone(), lang: self.lang.clone() }
    }

    fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(name, _)| name.as_str())
    }

    fn stated_steps(&self, analyser: &str) -> Option<&str> {
        self.analysers.get(analyser).or(self.analysers.get("")).map(String::as_str)
    }

    fn id_field(&self) -> Result<&str> {
        self.id
            .as_deref()
            .ok_or_else(|| Error::invalid("the field of the documents' ids is not named"))
    }
}
