//! The bodies that make or change a concept, and the library's values that they stand for.

use serde::Deserialize;
use utoipa::ToSchema;

use super::values;
use crate::index::{Edit, Snapshot, language};
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::term::{Concept, Field, Status, Term};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GivenTerm {
    lang: String,
    #[schema(min_length = 1)]
    text: String,
    /// For a term that is new, or whose status is being set.
    status: Option<Status>,
    /// Says that `lang` is no typo, though the index has no term in it yet.
    #[serde(default)]
    new_language: bool,
}

impl GivenTerm {
    fn term(&self, index: &Snapshot) -> Served<Term> {
        let tag = &self.lang;
        let lang = if self.new_language { language(tag) } else { index.language_to_write(tag) };
        let term = Term::new(lang?, &self.text)?;
        Ok(if let Some(status) = self.status { term.with_status(status) } else { term })
    }
}

/// A blank value removes the field.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GivenField {
    #[schema(min_length = 1)]
    name: String,
    value: String,
    lang: Option<String>,
}

impl GivenField {
    fn field(self) -> Served<Field> {
        if self.name.trim().is_empty() {
            return Err(RefusalKind::InvalidInput.because("a field needs a name"));
        }
        let lang = self.lang.as_deref().map(language).transpose()?;
        let field = Field::new(self.name, self.value);
        Ok(if let Some(lang) = lang { field.with_lang(lang) } else { field })
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewConcept {
    #[schema(min_items = 1, max_items = 1000)]
    terms: Vec<GivenTerm>,
    definition: Option<String>,
}

impl NewConcept {
    pub fn into_concept(self, index: &Snapshot) -> Served<Concept> {
        if self.terms.is_empty() {
            return Err(RefusalKind::InvalidInput.because("a concept needs a term"));
        }
        values::check_batch(&self.terms)?;
        let terms = self.terms.iter().map(|term| term.term(index)).collect::<Served<_>>()?;
        let definition = self.definition.filter(|text| !text.trim().is_empty());
        let fields = Vec::from_iter(definition.map(|text| Field::new("definition", text)));
        Ok(Concept { terms, fields, ..Concept::new() })
    }
}

/// One step. A term is found by its language and text.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "snake_case", tag = "op")]
enum GivenEdit {
    Add {
        term: GivenTerm,
    },
    Remove {
        term: GivenTerm,
    },
    Rename {
        term: GivenTerm,
        text: String,
    },
    /// Gives the term the status that it has here, or none.
    Status {
        term: GivenTerm,
    },
    Definition {
        text: String,
    },
    Field {
        field: GivenField,
    },
    TermField {
        term: GivenTerm,
        field: GivenField,
    },
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ConceptEdits {
    #[schema(max_items = 1000)]
    edits: Vec<GivenEdit>,
}

impl ConceptEdits {
    pub fn into_edits(self, index: &Snapshot) -> Served<Vec<Edit>> {
        values::check_batch(&self.edits)?;
        let convert = |given| {
            Ok(match given {
                GivenEdit::Add { term } => Edit::Add(term.term(index)?),
                GivenEdit::Remove { term } => Edit::Remove(term.term(index)?),
                GivenEdit::Rename { term, text } => Edit::Rename(term.term(index)?, text),
                GivenEdit::Status { term } => Edit::Status(term.term(index)?, term.status),
                GivenEdit::Definition { text } => Edit::Definition(text),
                GivenEdit::Field { field } => Edit::Field(field.field()?),
                GivenEdit::TermField { term, field } => {
                    Edit::TermField(term.term(index)?, field.field()?)
                }
            })
        };
        self.edits.into_iter().map(convert).collect()
    }
}
