//! Whatever a termbase says about a concept or a term, beside the terms themselves.

use serde::{Deserialize, Serialize};

use super::key;
use super::lang::Lang;
use crate::error::{Error, Result};

/// What a [`Field`] means, whatever its termbase calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// What the concept is.
    Definition,
    /// The subject field, or domain.
    Subject,
    /// A remark.
    Note,
    /// A sentence that shows the term in use.
    Context,
    /// The term's part of speech.
    PartOfSpeech,
}

impl Role {
    /// The role that a field's name usually stands for.
    pub(crate) fn of_name(name: &str) -> Option<Role> {
        let name: String =
            key::unaccented(&name.to_lowercase()).chars().filter(|c| c.is_alphabetic()).collect();
        Some(match name.strip_suffix('s').unwrap_or(&name) {
            "definition" | "def" | "description" | "definicion" | "definizione" => Role::Definition,
            "subject" | "subjectfield" | "subjectarea" | "domain" | "domaine" | "dominio"
            | "fachgebiet" | "sachgebiet" => Role::Subject,
            "note" | "comment" | "remark" | "scopenote" | "usagenote" | "nota" | "remarque"
            | "commentaire" | "anmerkung" | "kommentar" => Role::Note,
            "context" | "example" | "contexte" | "contexto" | "kontext" => Role::Context,
            "po" if name == "pos" => Role::PartOfSpeech,
            "partofspeech" | "wortart" => Role::PartOfSpeech,
            _ => return None,
        })
    }
}

/// A named piece of text on a [`Concept`](crate::Concept) or a [`Term`](crate::Term).
///
/// ```
/// use termbridge::{Field, Role};
///
/// let field = Field::new("Subject field", "wind energy");
/// assert_eq!((field.name(), field.role()), ("Subject field", Some(Role::Subject)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Field {
    pub(crate) name: String,
    pub(crate) value: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lang: Option<Lang>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) role: Option<Role>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) target: Option<String>,
    /// The TBX element that held the field, where the name does not imply one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) element: Option<String>,
    /// Fields about this field. They have no details of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schema(no_recursion))]
    pub(crate) details: Vec<Field>,
    /// The field is a reviewer's comment, which exports for others leave out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) review: bool,
}

impl Field {
    /// Makes a field. The usual names, such as `definition` or `domain`, imply their role.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Field {
        let name = name.into();
        Field {
            role: Role::of_name(&name),
            name,
            value: value.into(),
            lang: None,
            target: None,
            element: None,
            details: Vec::new(),
            review: false,
        }
    }

    pub(crate) fn validate_all(fields: &[Field]) -> Result<()> {
        let is_deep = |field: &&Field| field.details.iter().any(|own| !own.details.is_empty());
        let Some(Field { name, .. }) = fields.iter().find(is_deep) else { return Ok(()) };
        Err(Error::invalid(format!("the details of {name:?} have details; list them side by side")))
    }

    pub(crate) const REVIEWED_BY: &str = "reviewed by";
    pub(crate) const REVIEWED_ON: &str = "reviewed on";
    /// Starts the name of a reviewer's comment, in a format that has no other way to mark one.
    pub(crate) const REVIEW_MARK: &str = "review: ";

    /// Whether the field says who reviewed something, or when.
    pub(crate) fn is_stamp(&self) -> bool {
        [Field::REVIEWED_BY, Field::REVIEWED_ON]
            .iter()
            .any(|own| self.name.eq_ignore_ascii_case(own))
    }

    /// Whether the field is part of the internal record of a review.
    pub(crate) fn is_review(&self) -> bool {
        self.review || self.is_stamp() || self.name.starts_with(Field::REVIEW_MARK)
    }

    /// A field of a decision, as the term that the decision added carries it.
    pub(crate) fn of_review(&self) -> Field {
        Field { review: !self.is_stamp(), ..self.clone() }
    }

    /// Every text of the field and of its details.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> {
        let all = [self].into_iter().chain(&self.details);
        all.flat_map(|own| {
            [&own.name, &own.value].into_iter().chain(&own.target).chain(&own.element)
        })
    }

    pub(crate) fn holds_status(&self) -> bool {
        Field::names_status(&self.name)
    }

    /// Whether a field of this name on a term holds its status.
    pub(crate) fn names_status(name: &str) -> bool {
        matches!(
            key::bare(name).trim_end_matches(char::is_numeric).trim_start_matches('x'),
            "status"
                | "termstatus"
                | "statusterm"
                | "usagestatus"
                | "administrativestatus"
                | "normativeauthorization"
                | "statut"
                | "estado"
                | "verwendung"
                | "forbidden"
                | "rejected"
                | "donotuse"
                | "verboten"
                | "interdit"
                | "approvalstatus"
                | "reviewstatus"
                | "translationstatus"
        )
    }

    pub(crate) fn with_value(&self, value: impl Into<String>) -> Field {
        Field { value: value.into(), ..self.clone() }
    }

    /// Fields of one kind take each other's place. Every name for a definition is one kind.
    pub(crate) fn kind(&self) -> (String, Option<&Lang>) {
        let name = if self.role == Some(Role::Definition) { "definition" } else { &self.name };
        (name.to_lowercase(), self.lang())
    }

    /// Whether the field says `Translatable: no`, `Do not translate: yes` or the like.
    pub(crate) fn forbids_translation(&self) -> bool {
        Field::tick_that_keeps(&self.name).is_some_and(|tick| key::tick(&self.value) == Some(tick))
    }

    /// If a field of this name says whether a term is translated, the answer that says it is not.
    pub(crate) fn tick_that_keeps(name: &str) -> Option<bool> {
        match &*key::bare(name) {
            "donottranslate" | "donttranslate" | "dnt" | "untranslatable" | "nontranslatable"
            | "nichtubersetzen" | "nepastraduire" | "notraducir" => Some(true),
            "translatable" | "translate" | "translationneeded" | "translationnote" => Some(false),
            _ => None,
        }
    }

    /// Ties the field to one of its concept's languages.
    #[must_use]
    pub fn with_lang(mut self, lang: Lang) -> Field {
        self.lang = Some(lang);
        self
    }

    /// States the role of a field whose name does not.
    #[must_use]
    pub fn with_role(mut self, role: Role) -> Field {
        self.role = Some(role);
        self
    }

    /// The name, as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The language that the field is tied to.
    pub fn lang(&self) -> Option<&Lang> {
        self.lang.as_ref()
    }

    /// What the field links to.
    pub fn target(&self) -> Option<&str> {
        self.target.as_deref()
    }

    /// What the termbase says about the field itself, such as a definition's source.
    pub fn details(&self) -> &[Field] {
        &self.details
    }

    /// What the field means, if that is known.
    pub fn role(&self) -> Option<Role> {
        self.role
    }
}
