//! Short ways to write terms, concepts and small indexes in unit tests.

use super::Writer;
use crate::encode::Model;
use crate::term::{Concept, Decision, Status, Term, Verdict};

/// `fr:moyeu` is a term. A `!` after it forbids the term, and a `+` says that a review added it.
pub fn term(written: &str) -> Term {
    let (lang, text) = written.split_once(':').unwrap();
    let mut term = Term::new(lang, text.trim_end_matches(['!', '+'])).unwrap();
    term.set_status(text.contains('!').then_some(Status::Forbidden));
    term.reviewed = text.contains('+');
    term
}

/// A concept of [`term`]s with spaces between them.
pub fn concept(id: &str, terms: &str) -> Concept {
    terms.split(' ').map(term).fold(Concept::new().with_id(id), Concept::with_term)
}

pub fn decision(verdict: Verdict, a: &str, b: &str) -> Decision {
    Decision::new(verdict, [term(a), term(b)]).unwrap()
}

pub fn spelt(concept: &Concept) -> String {
    Vec::from_iter(concept.terms.iter().map(Term::text)).join(" ")
}

/// A writer that has committed these concepts, and the folder that must outlive it.
pub fn committed(concepts: impl IntoIterator<Item = Concept>) -> (tempfile::TempDir, Writer) {
    let folder = tempfile::tempdir().unwrap();
    let options = Writer::options().adapt(false);
    let mut writer = options.create(folder.path(), Model::none()).unwrap();
    concepts.into_iter().for_each(|concept| writer.add_concept(concept).unwrap());
    writer.commit().unwrap();
    (folder, writer)
}
