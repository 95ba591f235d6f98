//! What an export holds, as each format's writer takes it.

use super::backup::BackupLine;
use crate::error::Result;
use crate::format::io::losses::Losses;
use crate::term::{Concept, Entry, Field, Lang, Record, Verdict};

/// The field by which an edited export finds its concept again. No index stores this field.
pub(crate) const KEY: &str = "concept key";

/// The lines of a backup, which are read as they are written.
pub(crate) type BackupLines<'a> = Box<dyn Iterator<Item = Result<BackupLine>> + 'a>;

#[derive(Default)]
pub(crate) struct Export<'a> {
    /// Whether the reviewers' names, comments and rejections are written too.
    pub has_reviews: bool,
    pub backup: Option<BackupLines<'a>>,
    pub entries: Vec<Entry>,
    /// Decisions and unpaired terms.
    pub others: Vec<Record>,
    /// The languages that were asked for, if any.
    pub chosen: Vec<Lang>,
    /// The full tags of the records.
    pub languages: Vec<Lang>,
    pub losses: Losses,
    /// The concepts that the writer has written.
    pub concepts: usize,
    /// The lines, in a format that has one for each source term.
    pub lines: Option<usize>,
}

impl Export<'_> {
    /// Takes the records for a format that has nothing but concepts, and counts them as written.
    pub fn take_concepts(&mut self) -> Vec<Concept> {
        let mut concepts = Vec::new();
        for entry in std::mem::take(&mut self.entries) {
            let mut concept = entry.approved().with_field(Field::new(KEY, &entry.key));
            let fields = concept.terms.iter_mut().flat_map(|term| &mut term.fields);
            for comment in fields.filter(|field| field.review) {
                (comment.name, comment.role) =
                    (format!("{}{}", Field::REVIEW_MARK, comment.name), None);
            }
            let withheld = entry.concept.terms.len() - concept.terms.len();
            self.losses.count("terms that were ruled out in their concept", withheld);
            if !concept.terms.is_empty() {
                concepts.push(concept);
            }
        }
        for record in std::mem::take(&mut self.others) {
            match record {
                Record::Decision(decision) => match decision.verdict {
                    Verdict::Accepted => {}
                    Verdict::Rejected => self.losses.count("rejected pairs", 1),
                },
                unpaired => {
                    self.losses.count("marks that a term is unreviewed", 1);
                    concepts.push(Concept { terms: unpaired.terms().to_vec(), ..Concept::new() });
                }
            }
        }
        self.concepts = concepts.len();
        concepts
    }
}
