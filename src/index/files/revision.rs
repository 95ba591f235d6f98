//! Carries a file's changes over to the whole concept, which has more than the file's format shows.

use rustc_hash::FxHashMap;

use crate::term::{Concept, Field, Lang, Term};

/// Whether two concepts say the same, in whatever order of columns.
pub(super) fn are_alike(a: &Concept, b: &Concept) -> bool {
    fn sorted(concept: &Concept) -> (Vec<&Term>, Vec<&Field>) {
        let (mut terms, mut fields) =
            (Vec::from_iter(&concept.terms), Vec::from_iter(&concept.fields));
        terms.sort_by_key(|term| term.lang());
        fields.sort_by_cached_key(|field| field.kind());
        (terms, fields)
    }
    sorted(a) == sorted(b)
}

fn find<'a>(concept: &'a Concept, term: &Term) -> Option<&'a Term> {
    concept.terms.iter().find(|own| own.is_spelt_as(term))
}

/// The terms of one language that `a` has and `b` lacks.
fn only_in<'a>(a: &'a Concept, b: &Concept, lang: &Lang) -> Vec<&'a Term> {
    a.terms.iter().filter(|term| term.lang() == lang && find(b, term).is_none()).collect()
}

/// A concept with the file's changes. `row` is what the file says, and `base` is what the
/// file would say if nobody had edited the row. In an export, a term that stands where another
/// stood is taken for a new spelling of that term.
pub(super) fn revise(stored: &Concept, base: &Concept, row: &Concept, is_export: bool) -> Concept {
    let mut new = stored.clone();
    if are_alike(base, row) {
        return new;
    }
    let own_terms = stored.terms.iter().filter(|term| !term.reviewed);
    if !is_export && own_terms.eq(&base.terms) && stored.fields == base.fields {
        (new.terms, new.fields) = (row.terms.clone(), row.fields.clone());
        new.inherit(stored);
        return new;
    }
    let respelling = |lang| match (&only_in(base, row, lang)[..], &only_in(row, base, lang)[..]) {
        ([_], &[term]) if find(stored, term).is_none() => Some(term),
        _ => None,
    };
    new.terms.clear();
    for own in &stored.terms {
        let (was, mut is) = (find(base, own), find(row, own));
        if is_export && was.is_some() && is.is_none() {
            is = respelling(own.lang());
        }
        match (was, is) {
            (Some(was), Some(is)) => new.terms.push(revise_term(own, was, is)),
            (Some(_), None) => {}
            // The termbase itself now has what a review gave it.
            (None, Some(is)) if !is_export => new.terms.push(is.clone()),
            (None, _) => new.terms.push(own.clone()),
        }
    }
    for term in row.terms.iter().filter(|term| find(base, term).is_none()) {
        if find(&new, term).is_none() {
            new.terms.push(term.clone());
        }
    }
    // Among synonyms, the first is the one that is recommended.
    for lang in row.languages() {
        let kept = |a: &'_ Concept, b: &Concept| -> Vec<String> {
            let terms = a.terms.iter().filter(|term| {
                term.lang() == lang
                    && !term.is_forbidden()
                    && find(b, term).is_some_and(|own| !own.is_forbidden())
            });
            terms.map(|term| term.text().to_owned()).collect()
        };
        if kept(base, row) != kept(row, base) {
            let places: Vec<usize> =
                (0..new.terms.len()).filter(|&at| new.terms[at].lang() == lang).collect();
            let mut terms: Vec<Term> = places.iter().map(|&at| new.terms[at].clone()).collect();
            terms.sort_by_cached_key(|own| {
                row.terms.iter().position(|term| term.is_spelt_as(own)).unwrap_or(usize::MAX)
            });
            places.into_iter().zip(terms).for_each(|(at, term)| new.terms[at] = term);
        }
    }
    for (was, is) in changed_kinds(&base.fields, &row.fields) {
        revise_field(&mut new, base, &was, &is);
    }
    new
}

fn revise_term(own: &Term, was: &Term, is: &Term) -> Term {
    let mut term = if was.text() == is.text() { own.clone() } else { own.respelt_as(is) };
    if was.status() != is.status() {
        term.set_status(is.status());
    }
    for (was, is) in changed_kinds(&was.fields, &is.fields) {
        replace(&mut term.fields, &was, &is);
    }
    term
}

/// For each kind of field that differs, those of the base and those of the row.
fn changed_kinds(base: &[Field], row: &[Field]) -> Vec<(Vec<Field>, Vec<Field>)> {
    let (mut kinds, mut places) = (Vec::<[Vec<Field>; 2]>::new(), FxHashMap::default());
    for (side, fields) in [base, row].into_iter().enumerate() {
        for field in fields.iter().filter(|field| !field.is_review()) {
            let at = *places.entry(field.kind()).or_insert(kinds.len());
            kinds.resize_with(places.len(), Default::default);
            // A header in another letter case renames nothing.
            let known = kinds[at][0].iter().find(|own| own.name.eq_ignore_ascii_case(&field.name));
            let name = known.filter(|_| side == 1).unwrap_or(field).name.clone();
            kinds[at][side].push(Field { name, ..field.clone() });
        }
    }
    kinds.into_iter().filter(|[was, is]| was != is).map(Into::into).collect()
}

/// A format that has no fields on terms shows those as fields of the term's language.
fn revise_field(concept: &mut Concept, base: &Concept, was: &[Field], is: &[Field]) {
    let Some(shown) = was.first() else { return replace(&mut concept.fields, was, is) };
    let ((name, lang), is_on_concept) =
        (shown.kind(), concept.fields.iter().any(|own| own.kind() == shown.kind()));
    let has_it = |term: &Term| {
        Some(term.lang()) == lang && term.fields.iter().any(|own| own.kind().0 == name)
    };
    let is_flattened = !base.terms.iter().any(has_it);
    let mut holders: Vec<&mut Term> =
        concept.terms.iter_mut().filter(|term| is_flattened && has_it(term)).collect();
    if let ([term], false) = (&mut holders[..], is_on_concept) {
        let untie = |field: &Field| Field { lang: None, ..field.clone() };
        let [was, is] = [was, is].map(|fields| Vec::from_iter(fields.iter().map(untie)));
        return replace(&mut term.fields, &was, &is);
    }
    holders.iter_mut().for_each(|term| term.fields.retain(|own| own.kind().0 != name));
    replace(&mut concept.fields, was, is);
}

/// Puts the row's fields of one kind in the place of the stored ones.
fn replace(fields: &mut Vec<Field>, was: &[Field], is: &[Field]) {
    let Some(kind) = was.first().or(is.first()).map(Field::kind) else { return };
    // The fields that a merge or another file gave stay.
    let has_all = was.iter().all(|field| fields.contains(field));
    let is_replaced = |own: &Field| {
        own.kind() == kind
            && !own.is_review()
            && (!has_all || was.contains(own) || is.contains(own))
    };
    let at = fields.iter().position(is_replaced).unwrap_or(fields.len());
    let own: Vec<Field> = fields.extract_if(.., |own| is_replaced(own)).collect();
    // A new text alone leaves the details and the links that the file could not show.
    let rewrite = |((own, was), is): ((&Field, &Field), &Field)| {
        if was.with_value(is.value()) == *is { own.with_value(is.value()) } else { is.clone() }
    };
    let new = match own.len() == was.len() && was.len() == is.len() {
        true => own.iter().zip(was).zip(is).map(rewrite).collect(),
        false => is.to_vec(),
    };
    fields.splice(at..at, new);
}
