//! What each column holds, given the others beside it.

use super::column::{Column, ColumnLanguage, Holds};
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
    /// Whether each column holds terms. Only statuses need it.
    pub has_terms: Vec<bool>,
}

impl Layout<'_> {
    pub fn find(&self, label: &Label) -> Option<usize> {
        self.labels.iter().position(|held| held == label)
    }

    /// A term's own id serves only where its concept has none.
    pub fn id(&self) -> Option<usize> {
        let ids = (0..self.labels.len()).filter(|&at| self.labels[at] == Label::Id);
        ids.min_by_key(|&at| key::bare(&self.names[at]) == "termid")
    }

    /// The language of all of a row, if it has one.
    fn row_language(&self) -> Option<ColumnLanguage> {
        let in_cell = self
            .find(&Label::Language(Direction::Only))
            .filter(|_| self.find(&Label::Slot(Direction::Only)).is_some());
        in_cell
            .map(ColumnLanguage::InColumn)
            .or(self.sheet.map(|sheet| ColumnLanguage::Fixed(sheet.lang.clone())))
    }

    pub fn holds(&self, at: usize, before: &[Column]) -> Result<Holds> {
        let field = |lang: &Option<Lang>, role: Option<Role>| {
            let of_row = self.row_language().filter(|_| role != Some(Role::Subject));
            Holds::Field { lang: lang.clone().map(ColumnLanguage::Fixed).or(of_row), role }
        };
        let mut terms_before =
            before.iter().enumerate().filter_map(|(at, column)| match &column.holds {
                Holds::Term(language) => Some((at, language)),
                _ => None,
            });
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
                let repeats =
                    self.labels.iter().filter(|&label| *label == Label::Synonym).count() > 1;
                let last =
                    terms_before.next_back().filter(|_| repeats || terms_before.next().is_none());
                let language = self.row_language().or(last.map(|(_, language)| language.clone()));
                language.map_or_else(|| field(&None, None), Holds::Term)
            }
            Label::Language(Direction::Only) if self.row_language().is_none() => field(&None, None),
            Label::Language(_) | Label::Skip => Holds::Nothing,
            Label::Id if self.id() == Some(at) => Holds::Id,
            Label::Id => field(&None, None),
            Label::Termbase => Holds::Termbase,
            Label::Field(lang, role) => field(lang, *role),
            Label::Status(lang) => self
                .subject_of_status(at, lang.as_ref())
                .map_or_else(|| field(lang, None), |of| Holds::Status { of }),
        })
    }

    /// A status follows its term, unless each term has one before it. One that stands before all
    /// the terms is the translation's, as one after them is.
    fn subject_of_status(&self, at: usize, lang: Option<&Lang>) -> Option<usize> {
        let fits = |&column: &usize| match &self.labels[column] {
            Label::Term(held) => lang.is_none_or(|lang| lang.accepts(held)),
            Label::Mention(_) | Label::Slot(_) | Label::Synonym => self.has_terms[column],
            _ => false,
        };
        let terms: Vec<usize> = (0..self.labels.len()).filter(fits).collect();
        let (&first, &last) = terms.first().zip(terms.last())?;
        let has_status = |labels: &[Label]| labels.contains(&Label::Status(None));
        let is_ahead = lang.is_none()
            && has_status(&self.labels[..first])
            && has_status(&self.labels[first..last])
            && !has_status(&self.labels[last..]);
        let mut heads =
            terms.iter().copied().filter(|&column| self.labels[column] != Label::Synonym);
        match () {
            () if is_ahead || at < first && lang.is_some() => {
                terms.into_iter().find(|&column| column > at)
            }
            () if at < first => heads.next_back(),
            () => terms.into_iter().rfind(|&column| column < at),
        }
    }

    /// The language of a column that names none, or `None` if it holds no terms after all.
    fn slot(&self, at: usize, side: Direction) -> Result<Option<ColumnLanguage>> {
        // Beside a term, a source is where that was found.
        if side == Direction::Source && self.find(&Label::Slot(Direction::Only)).is_some() {
            return Ok(None);
        }
        let of_source =
            self.find(&Label::Language(Direction::Source)).filter(|_| side == Direction::Only);
        if let Some(column) = self.find(&Label::Language(side)).or(of_source) {
            return Ok(Some(ColumnLanguage::InColumn(column)));
        }
        if let Some(Sheet { lang, first }) = self.sheet {
            let repeats_first =
                side != Direction::Target && self.find(&Label::Slot(Direction::Target)).is_some();
            return Ok(Some(ColumnLanguage::Fixed(
                if repeats_first { first } else { lang }.clone(),
            )));
        }
        let mut free =
            self.given.iter().filter(|&lang| self.find(&Label::Term(lang.clone())).is_none());
        let has_source = [Direction::Only, Direction::Source]
            .iter()
            .any(|&side| self.find(&Label::Slot(side)).is_some());
        match free.nth(usize::from(side == Direction::Target && has_source)) {
            Some(lang) => Ok(Some(ColumnLanguage::Fixed(lang.clone()))),
            _ if self.labels.iter().filter(|label| matches!(label, Label::Term(_))).count()
                >= 2 =>
            {
                Ok(None)
            }
            _ => Err(Error::invalid(format!(
                "the column {name:?} names no language; give the languages in order, or say what it holds",
                name = self.names[at].trim()
            )).with_remedy(Remedy::Languages).with_remedy(Remedy::Column { header: self.names[at].trim().to_owned(), meaning: "lang:TAG".to_owned() }).with_remedy(Remedy::Column { header: self.names[at].trim().to_owned(), meaning: "field".to_owned() })),
        }
    }
}
