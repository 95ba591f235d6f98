//! Finds reviewers' comments on the terms of an index or an export of format 1, which has no mark for them.

use rustc_hash::FxHashMap;

use crate::term::concept::Concept;
use crate::term::field::Field;
use crate::term::key;
use crate::term::record::Decision;

/// The comments of decisions, under the spelling of each of their terms.
pub(crate) struct Comments<'a>(FxHashMap<String, Vec<&'a Field>>);

impl<'a> Comments<'a> {
    pub fn of(decisions: impl IntoIterator<Item = &'a Decision>) -> Comments<'a> {
        let mut comments = FxHashMap::<_, Vec<_>>::default();
        for Decision { terms, fields, .. } in decisions {
            for field in fields.iter().filter(|field| !field.is_review()) {
                terms.iter().for_each(|term| {
                    comments.entry(key::canonical(term.text())).or_default().push(field)
                });
            }
        }
        Comments(comments)
    }

    /// Marks the copies that a concept's reviewed terms carry, and returns whether there was one.
    pub fn mark(&self, Concept { terms, versions, .. }: &mut Concept) -> bool {
        let (mut is_marked, earlier) =
            (false, versions.iter_mut().flat_map(|own| &mut own.concept.terms));
        for term in
            terms.iter_mut().chain(earlier).filter(|own| own.fields.iter().any(Field::is_stamp))
        {
            let Some(comments) = self.0.get(&key::canonical(term.text())) else { continue };
            for field in term.fields.iter_mut().filter(|field| comments.contains(&&**field)) {
                (field.review, is_marked) = (true, true);
            }
        }
        is_marked
    }
}
