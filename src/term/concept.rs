//! A concept and the terms that name it.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::field::{Field, Role};
use super::lang::Lang;
use super::status::Status;
use super::{key, limits};
use crate::error::{Error, Result};

/// A word or phrase in one language.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Term {
    lang: Lang,
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) fields: Vec<Field>,
    /// A review put the term into its concept, so it stays when the concept is imported again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) reviewed: bool,
}

impl Term {
    /// Makes a term, without the spaces around it. Fails if the language is not a tag, or if the
    /// text is blank or longer than 2,000 bytes.
    pub fn new(lang: impl AsRef<str>, text: impl AsRef<str>) -> Result<Term> {
        Term::in_lang(lang.as_ref().parse()?, text.as_ref())
    }

    pub(crate) fn in_lang(lang: Lang, text: &str) -> Result<Term> {
        let text = text.trim().to_owned();
        let term = Term { lang, text, status: None, fields: Vec::new(), reviewed: false };
        term.validate()?;
        Ok(term)
    }

    /// Makes a term of each text that is not blank.
    pub(crate) fn all_in_lang(
        lang: &Lang,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> impl Iterator<Item = Result<Term>> {
        let texts = texts.into_iter().filter(|text| !key::is_blank(text.as_ref()));
        texts.map(|text| Term::in_lang(lang.clone(), text.as_ref()))
    }

    /// Checks the text and the fields. A term that came through `Deserialize` has not been checked.
    pub(crate) fn validate(&self) -> Result<()> {
        limits::TERM.check(self.text.len()).map_err(|error| {
            let start: String = self.text.chars().take(30).collect();
            error.within(format_args!("the term \"{start}…\""))
        })?;
        if key::is_blank(&self.text) {
            return Err(Error::invalid("a term is blank; give it a text or leave it out"));
        }
        Field::validate_all(&self.fields)
    }

    /// Sets the status.
    #[must_use]
    pub fn with_status(mut self, status: Status) -> Term {
        self.status = Some(status);
        self
    }

    /// Adds a field.
    #[must_use]
    pub fn with_field(mut self, field: Field) -> Term {
        self.fields.push(field);
        self
    }

    /// The language.
    pub fn lang(&self) -> &Lang {
        &self.lang
    }

    /// The text, as it was spelt.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The status, if the termbase gave one.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// The fields of this term alone, in the order given.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// Whether the two have one tag and the very same text, which is quicker to tell than a spelling.
    pub(crate) fn is_written_as(&self, other: &Term) -> bool {
        self.text == other.text && self.lang == other.lang
    }

    /// Whether the two are one spelling under one tag, whatever is said about them.
    pub(crate) fn is_spelt_as(&self, other: &Term) -> bool {
        self.lang == other.lang && key::is_one_spelling(&self.text, &other.text)
    }

    /// Like [`is_spelt_as`](Self::is_spelt_as), but a bare tag such as `en` also stands for its
    /// variants.
    pub(crate) fn is_same_as(&self, other: &Term) -> bool {
        self.lang.accepts(&other.lang) && key::is_one_spelling(&self.text, &other.text)
    }

    /// The text in any letter case.
    pub(crate) fn folded(&self) -> String {
        key::folded(&self.text, &self.lang)
    }

    /// The language and the text alone.
    pub(crate) fn bare(&self) -> Term {
        let (lang, text) = (self.lang.clone(), self.text.clone());
        Term { lang, text, status: None, fields: Vec::new(), reviewed: false }
    }

    /// Another spelling in this one's place. A review vouched only for the old one.
    pub(crate) fn respelt_as(&self, other: &Term) -> Term {
        let fields = self.fields.iter().filter(|field| !field.is_review()).cloned().collect();
        Term { status: self.status, fields, ..other.bare() }
    }

    /// Sets the status, and drops the fields that stated the earlier one in a termbase's own words.
    pub(crate) fn set_status(&mut self, status: Option<Status>) {
        if self.status != status {
            self.status = status;
            self.fields.retain(|field| !field.holds_status());
        }
    }

    pub(crate) fn is_forbidden(&self) -> bool {
        self.status == Some(Status::Forbidden)
    }
}

/// One meaning, with its terms in each language: an entry of a glossary.
///
/// A concept is identified by its source and its id there, or by its content when it has no id.
///
/// ```
/// use termbridge::{Concept, Field, Status, Term};
///
/// let hub = Concept::new()
///     .with_id("C12")
///     .with_term(Term::new("en", "hub")?)
///     .with_term(Term::new("fr", "moyeu")?.with_status(Status::Preferred))
///     .with_field(Field::new("definition", "The part that holds the blades."));
/// assert_eq!(hub.terms().len(), 2);
/// # Ok::<(), termbridge::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Concept {
    /// The concept's id in its source. The command, the server and Python always show one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schema(required, value_type = String))]
    pub(crate) id: Option<String>,
    /// The termbase that the concept came from.
    pub(crate) source: Option<String>,
    pub(crate) terms: Vec<Term>,
    #[serde(default)]
    pub(crate) fields: Vec<Field>,
    /// The concept as its files have it, which is kept once a person has changed the concept. It is
    /// stored and backed up, but never shown.
    #[serde(default, rename = "history", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schema(ignore, value_type = ()))]
    pub(crate) versions: Vec<Version>,
}

/// A file's copy of a concept. When that file is imported again, only what differs from this copy
/// counts as a change.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Version {
    /// `None` marks a row of the termbase that the concept came from. Format 1 had no history, and
    /// kept here each version that an export may hold, under its key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub export: Option<String>,
    pub concept: Concept,
}

impl Concept {
    /// Makes a concept with nothing in it yet.
    pub fn new() -> Concept {
        Concept::default()
    }

    /// Names the termbase that the concept comes from.
    #[must_use]
    pub fn with_source(mut self, source: impl Into<String>) -> Concept {
        self.source = Some(source.into());
        self
    }

    /// Sets the id that the concept has in its source.
    #[must_use]
    pub fn with_id(mut self, id: impl Into<String>) -> Concept {
        self.id = Some(id.into());
        self
    }

    /// Adds a term.
    #[must_use]
    pub fn with_term(mut self, term: Term) -> Concept {
        self.terms.push(term);
        self
    }

    /// Adds a field.
    #[must_use]
    pub fn with_field(mut self, field: Field) -> Concept {
        self.fields.push(field);
        self
    }

    /// The termbase that the concept comes from.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The concept's id in its source.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The terms of all languages, in the order given.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The fields of the concept and of its languages, in the order given.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The definition in `lang`, else one of no stated language, else any.
    pub fn definition(&self, lang: &Lang) -> Option<&str> {
        let foreignness = |written_in: Option<&Lang>| match written_in {
            Some(written_in) if lang.accepts(written_in) => 0,
            None => 1,
            Some(_) => 2,
        };
        let nearest = self.values(Role::Definition).min_by_key(|&(own, _)| foreignness(own));
        nearest.map(|(_, text)| text)
    }

    /// The subject fields that the concept is in. One field may list several.
    pub fn subjects(&self) -> impl Iterator<Item = &str> {
        let listed = self.values(Role::Subject).flat_map(|(_, text)| text.split([';', '|', '\n']));
        listed.map(str::trim).filter(|subject| !subject.is_empty())
    }

    /// Checks the terms and the fields. A concept that came through `Deserialize` has not been
    /// checked.
    pub(crate) fn validate(&self) -> Result<()> {
        if self.terms.is_empty() {
            return Err(Error::invalid("a concept has no term; give it one"));
        }
        limits::SYNONYMS.check(self.terms.len())?;
        limits::FIELDS.check(self.all_fields().count())?;
        self.terms.iter().try_for_each(Term::validate)?;
        Field::validate_all(&self.fields)
    }

    /// The tags of the concept's terms, each once, in the order given.
    pub(crate) fn languages(&self) -> Vec<&Lang> {
        let mut languages = Vec::new();
        for term in &self.terms {
            if !languages.contains(&&term.lang) {
                languages.push(&term.lang);
            }
        }
        languages
    }

    /// The concept's own fields, and then those of its terms.
    pub(crate) fn all_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().chain(self.terms.iter().flat_map(|term| &term.fields))
    }

    /// Whether a field of the concept or of this term says that the term is not translated.
    pub(crate) fn keeps(&self, term: &str) -> bool {
        let own = self.terms.iter().filter(|own| own.text == term).flat_map(|own| &own.fields);
        self.fields.iter().chain(own).any(Field::forbids_translation)
    }

    /// The terms that serve a language and may be recommended, best first.
    pub(crate) fn recommended(&self, lang: &Lang) -> Vec<&Term> {
        let serves = |term: &&Term| lang.accepts(&term.lang) && !term.is_forbidden();
        let mut terms: Vec<&Term> = self.terms.iter().filter(serves).collect();
        terms.sort_by_key(|term| Status::precedence(term.status));
        terms
    }

    pub(crate) fn position(&self, term: &Term) -> Option<usize> {
        self.terms.iter().position(|own| own.is_same_as(term))
    }

    /// The terms that another concept does not have.
    pub(crate) fn terms_lacking_in(&self, other: &Concept) -> Vec<&Term> {
        let kept = FxHashSet::from_iter(other.terms.iter().map(|own| (&own.lang, &own.text)));
        let is_lacking = |term: &&Term| {
            !kept.contains(&(&term.lang, &term.text)) && other.position(term).is_none()
        };
        self.terms.iter().filter(is_lacking).collect()
    }

    pub(crate) fn holds(&self, terms: &[Term]) -> bool {
        let has_exactly = |term: &Term| self.terms.iter().any(|own| own.is_written_as(term));
        terms.iter().all(|term| has_exactly(term) || self.position(term).is_some())
    }

    /// A term as a review adds it to this concept. One with no status becomes preferred if its
    /// language has no other term to recommend, and admitted otherwise.
    pub(crate) fn reviewed_term(&self, term: &Term, notes: &[Field]) -> Term {
        let has_another =
            self.terms.iter().any(|own| term.lang.accepts(&own.lang) && !own.is_forbidden());
        let status =
            term.status.unwrap_or(if has_another { Status::Admitted } else { Status::Preferred });
        let fields =
            term.fields.iter().cloned().chain(notes.iter().map(Field::of_review)).collect();
        Term { status: Some(status), fields, reviewed: true, ..term.bare() }
    }

    pub(crate) fn add_reviewed(&mut self, term: &Term, notes: &[Field]) {
        self.terms.push(self.reviewed_term(term, notes));
    }

    /// The concept without what reviewers left on it: their names, the dates and their comments.
    pub(crate) fn without_reviews(&self) -> Concept {
        let mut clean = self.without_versions();
        clean.fields.retain(|field| !field.is_review());
        for term in &mut clean.terms {
            term.fields.retain(|field| !field.is_review());
            term.reviewed = false;
        }
        clean
    }

    /// Whether the two have the same terms and fields, whatever they are called.
    pub(crate) fn says_the_same_as(&self, other: &Concept) -> bool {
        (&self.terms, &self.fields) == (&other.terms, &other.fields)
    }

    /// The concept's id or else its first term, for a message.
    pub(crate) fn label(&self) -> String {
        let first = || format!("{:?}", self.terms.first().map_or("", Term::text));
        format!("the concept {:.80}", self.id.clone().unwrap_or_else(first))
    }

    /// Groups the terms and fields by language, as most formats do. A concept that is stored so
    /// comes back from those formats unchanged.
    pub(crate) fn group_by_language(&mut self) {
        let order: Vec<Lang> = self.languages().into_iter().cloned().collect();
        let position = |lang: &Lang| order.iter().position(|held| held == lang);
        self.terms.sort_by_cached_key(|term| position(term.lang()));
        self.fields.sort_by_cached_key(|field| field.lang().and_then(position));
    }

    /// Takes over the terms that reviews gave to the concept that this one replaces.
    pub(crate) fn inherit(&mut self, earlier: &Concept) {
        for term in earlier.terms.iter().filter(|term| term.reviewed) {
            if !self.terms.iter().any(|own| own.is_spelt_as(term)) {
                self.terms.push(term.clone());
            }
        }
    }

    /// The text and language of each field with this role, on the concept or on a term.
    pub(crate) fn values(&self, role: Role) -> impl Iterator<Item = (Option<&Lang>, &str)> {
        let own = self.fields.iter().map(|field| (field.lang(), field));
        let terms = self.terms.iter();
        let of_terms = terms.flat_map(|term| term.fields.iter().map(|own| (Some(&term.lang), own)));
        own.chain(of_terms)
            .filter(move |(_, field)| field.role() == Some(role))
            .map(|(lang, field)| (lang, field.value()))
    }
}
