//! What each column holds, given the others beside it.

use super::column::{Column, ColumnLanguage, Holds, naming};
use super::label::{Direction, Label};
use super::row::Sheet;
use crate::error::{Error, Result};
use crate::remedy::Remedy;
use crate::term::{Lang, Role, key};

/// A header's labels, which give each other their meaning.
pub(super) struct Layout<'a> {
    pub names: &'a [String],
    pub labels: &'a [Label],
    pub sheet: Option<&'a Sheet>,
    pub given: &'a [Lang],
}

impl Layout<'_> {
    pub fn find(&self, label: &Label) -> Option<usize> {
        self.labels.iter().position(|held| held == label)
    }

    /// The column of the concepts' ids. A term's own id serves only where its concept has none.
    pub fn id(&self) -> Option<usize> {
        let ids = (0..self.labels.len()).filter(|&at| self.labels[at] == Label::Id);
        ids.min_by_key(|&at| key::bare(&self.names[at]) == "termid")
    }

    /// The language of all of a row, if it has one.
    fn row_language(&self) -> Option<ColumnLanguage> {
        let languages = self.find(&Label::Language(Direction::Only));
        match (languages, self.find(&Label::Slot(Direction::Only))) {
            (Some(column), Some(_)) => Some(ColumnLanguage::InColumn(column)),
            _ => Some(ColumnLanguage::Fixed(self.sheet?.lang.clone())),
        }
    }

    /// What a column holds. A status is a field, until its [term](Layout::subject_of_status) is
    /// found.
    pub fn holds(&self, at: usize, before: &[Column]) -> Result<Holds> {
        let field = |lang: &Option<Lang>, role: Option<Role>| {
            let of_row = if role == Some(Role::Subject) { None } else { self.row_language() };
            Holds::Field(lang.clone().map(ColumnLanguage::Fixed).or(of_row), role)
        };
        Ok(match &self.labels[at] {
            Label::Term(lang) => Holds::Term(ColumnLanguage::Fixed(lang.clone())),
            Label::Mention(lang) => {
                match self.find(&Label::Term(lang.clone())).or(self.find(&self.labels[at])) {
                    Some(first) if first == at => Holds::Term(ColumnLanguage::Fixed(lang.clone())),
                    _ => field(&Some(lang.clone()), None),
                }
            }
            Label::Slot(side) => {
                self.slot(at, *side)?.map_or_else(|| field(&None, None), Holds::Term)
            }
            // One such column after several languages could be of any of them.
            Label::Synonym => {
                let mut terms =
                    before.iter().filter(|column| matches!(column.holds, Holds::Term(_)));
                let synonyms = self.labels.iter().filter(|&label| *label == Label::Synonym);
                let is_clear = synonyms.count() > 1 || terms.clone().count() == 1;
                let language = self.row_language().or(match terms.next_back() {
                    Some(Column { holds: Holds::Term(own), .. }) if is_clear => Some(own.clone()),
                    _ => None,
                });
                language.map_or_else(|| field(&None, None), Holds::Term)
            }
            Label::Language(Direction::Only) if self.row_language().is_none() => field(&None, None),
            Label::Language(_) | Label::Skip => Holds::Nothing,
            Label::Id if self.id() == Some(at) => Holds::Id,
            Label::Id => field(&None, None),
            Label::Termbase => Holds::Termbase,
            Label::Field(lang, role) => field(lang, *role),
            Label::Status(lang) => field(lang, None),
        })
    }

    /// The column of the term whose status is in this one. A status follows its term, unless each
    /// term has a status before it. A lone status before all the terms is the translation's.
    pub fn subject_of_status(&self, at: usize, columns: &[Column]) -> Option<usize> {
        let Label::Status(lang) = &self.labels[at] else { return None };
        let fits = |&column: &usize| match &self.labels[column] {
            Label::Term(held) => lang.as_ref().is_none_or(|lang| lang.accepts(held)),
            _ => matches!(columns[column].holds, Holds::Term(_)),
        };
        let terms: Vec<usize> = (0..self.labels.len()).filter(fits).collect();
        let (&first, &last) = terms.first().zip(terms.last())?;
        let has_status = |labels: &[Label]| labels.contains(&Label::Status(None));
        let is_ahead = lang.is_none()
            && has_status(&self.labels[..first])
            && has_status(&self.labels[first..last])
            && !has_status(&self.labels[last..]);
        if is_ahead || at < first && lang.is_some() {
            terms.into_iter().find(|&column| column > at)
        } else if at < first {
            terms.into_iter().rfind(|&column| self.labels[column] != Label::Synonym)
        } else {
            terms.into_iter().rfind(|&column| column < at)
        }
    }

    /// The language of a column that names none, or `None` if it holds no terms after all.
    fn slot(&self, at: usize, side: Direction) -> Result<Option<ColumnLanguage>> {
        // Beside a term, a source is where that was found.
        let has_slot = |side| self.find(&Label::Slot(side)).is_some();
        if side == Direction::Source && has_slot(Direction::Only) {
            return Ok(None);
        }
        let other = if side == Direction::Only { Direction::Source } else { side };
        if let Some(column) =
            self.find(&Label::Language(side)).or(self.find(&Label::Language(other)))
        {
            return Ok(Some(ColumnLanguage::InColumn(column)));
        }
        if let Some(Sheet { lang, first }) = self.sheet {
            let repeats_first = side != Direction::Target && has_slot(Direction::Target);
            let lang = if repeats_first { first } else { lang };
            return Ok(Some(ColumnLanguage::Fixed(lang.clone())));
        }
        let is_free = |&lang: &&Lang| self.find(&Label::Term(lang.clone())).is_none();
        let is_second =
            side == Direction::Target && (has_slot(Direction::Only) || has_slot(Direction::Source));
        if let Some(lang) = self.given.iter().filter(is_free).nth(is_second.into()) {
            return Ok(Some(ColumnLanguage::Fixed(lang.clone())));
        }
        if self.labels.iter().filter(|label| matches!(label, Label::Term(_))).count() >= 2 {
            return Ok(None);
        }
        let name = self.names[at].trim();
        let advice = "give the languages in order, or say what it holds";
        Err(Error::invalid(format!("the column {name:?} names no language; {advice}"))
            .with_remedy(Remedy::Languages)
            .with_remedy(naming(name, "lang:TAG"))
            .with_remedy(naming(name, "field")))
    }
}
