//! The three-way merge of two changes to one concept, which imports and undo share.

use std::fmt;
use std::hash::Hash;
use std::str::FromStr;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::term::concept::{Concept, Term};
use crate::term::field::Field;
use crate::term::key;
use crate::term::lang::Lang;
use crate::term::status::Status;

/// The side that wins where a file and the index have both changed one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prefer {
    /// What the index has stays.
    Stored,
    /// What the file says takes its place.
    File,
}

impl FromStr for Prefer {
    type Err = Error;

    fn from_str(name: &str) -> Result<Prefer> {
        crate::name::parse(name, "a side", "stored or file")
    }
}

/// One thing that both sides have changed, with the value that each gave it.
#[derive(Debug, PartialEq)]
pub(crate) struct Conflict {
    pub what: String,
    pub stored: String,
    pub given: String,
}

impl Conflict {
    /// The value of a side that has taken the thing away.
    pub const REMOVED: &str = "removed";

    /// Shows texts as one value.
    pub fn quoted<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
        let quoted = Vec::from_iter(texts.into_iter().map(|text| format!("\"{text:.300}\"")));
        if quoted.is_empty() { Conflict::REMOVED.to_owned() } else { quoted.join(" and ") }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {} in the index, but {} in the file", self.what, self.stored, self.given)
    }
}

/// A value as both sides found it, as it is stored now, and as it is given.
type Three<T> = [T; 3];

/// Does to `stored` what turned `base` into `given`. The preferred side settles each conflict.
///
/// The result has the id, the source and the rows of `stored`.
pub(crate) fn merge(
    [base, stored, given]: Three<&Concept>,
    prefer: Prefer,
) -> (Concept, Vec<Conflict>) {
    let (mut merged, mut merge) = (stored.clone(), Merge { prefer, conflicts: Vec::new() });
    if stored.says_the_same_as(base) {
        (merged.terms, merged.fields) = (given.terms.clone(), given.fields.clone());
    } else if !given.says_the_same_as(base) {
        let mut seen = FxHashSet::default();
        let languages = stored.terms.iter().chain(&given.terms).map(Term::lang);
        let of_language = |lang: &Lang| {
            let own = |side: &Concept| {
                side.terms.iter().filter(|term| term.lang() == lang).cloned().collect()
            };
            merge.terms(lang, [base, stored, given].map(own))
        };
        merged.terms = languages.filter(|&lang| seen.insert(lang)).flat_map(of_language).collect();
        merged.fields = merge.fields("", [base, stored, given].map(|side| &side.fields[..]));
        if merged.terms.is_empty() {
            let texts = |side: &Concept| Conflict::quoted(side.terms.iter().map(Term::text));
            let kept = merge.settle("what is left".to_owned(), [stored, given], texts);
            merged.terms.clone_from(&kept.terms);
        }
    }
    (merged, merge.conflicts)
}

struct Merge {
    prefer: Prefer,
    conflicts: Vec<Conflict>,
}

impl Merge {
    /// Notes a conflict, and returns the value that wins.
    fn settle<T: Copy>(
        &mut self,
        what: String,
        [stored, given]: [T; 2],
        show: impl Fn(T) -> String,
    ) -> T {
        self.conflicts.push(Conflict { what, stored: show(stored), given: show(given) });
        if self.prefer == Prefer::Stored { stored } else { given }
    }

    /// Joins what each side took out of a list and put into it. They conflict if they put
    /// different things in one place: that of an item which both took out, or an empty list.
    /// An item that `is_aside` was put in no particular place.
    fn list<K: Clone + Eq + Hash>(
        &mut self,
        what: impl FnOnce() -> String,
        [base, stored, given]: Three<&[K]>,
        is_aside: impl Fn(&K) -> bool,
        text: impl Fn(&K) -> &str,
    ) -> Vec<K> {
        let [in_base, in_stored, in_given] = [base, stored, given].map(FxHashSet::from_iter);
        let only = |own: &FxHashSet<&K>, item: &K| !in_base.contains(item) && !own.contains(item);
        let mut ours = Vec::from_iter(stored.iter().filter(|item| only(&in_given, item)));
        let theirs = Vec::from_iter(given.iter().filter(|item| only(&in_stored, item)));
        ours.retain(|item| !is_aside(item));
        let is_vacated = |item: &K| !in_stored.contains(item) && !in_given.contains(item);
        let only_removes = given.iter().all(|item| in_base.contains(item));
        let both_fill = base.is_empty() && !ours.is_empty() && !theirs.is_empty();
        // If the given list has brought just what the stored one has, the rest of that is more synonyms.
        let replaces_otherwise = !theirs.is_empty() || !ours.is_empty() && only_removes;
        let mut beaten = FxHashSet::default();
        if both_fill || replaces_otherwise && base.iter().any(is_vacated) {
            let show = |items: &Vec<&K>| Conflict::quoted(items.iter().map(|item| text(item)));
            let winner = self.settle(what(), [&ours, &theirs], show);
            beaten.extend(if *winner == ours { theirs.iter() } else { ours.iter() }.copied());
        }
        let stays = |item: &&K| {
            let is_kept = in_stored.contains(item) && in_given.contains(item);
            (is_kept || !in_base.contains(item)) && !beaten.contains(item)
        };
        interleaved([base, stored, given]).into_iter().filter(stays).cloned().collect()
    }

    /// `owner` ends the name of a field in a conflict.
    fn fields(&mut self, owner: &str, sides: Three<&[Field]>) -> Vec<Field> {
        let kind = |field: &Field| (field.is_review(), field.kind().0, field.lang().cloned());
        let mut kinds = FxHashMap::<_, Three<Vec<Field>>>::default();
        for (at, side) in sides.iter().enumerate() {
            side.iter().for_each(|own| kinds.entry(kind(own)).or_default()[at].push(own.clone()));
        }
        kinds.retain(|_, [base, stored, given]| given != base && given != stored);
        let (mut merged, changed) = (Vec::new(), FxHashSet::from_iter(kinds.keys().cloned()));
        for (at, field) in sides[1].iter().chain(sides[2]).enumerate() {
            match kinds.remove(&kind(field)) {
                Some([base, stored, given]) if stored == base => merged.extend(given),
                Some([_, stored, _]) if field.is_review() => merged.extend(stored),
                Some(lists) => {
                    let lang = field.lang().map_or(String::new(), |lang| format!("{lang} "));
                    let what = || format!("the {lang}{:.60}{owner}", field.name());
                    let lists = lists.each_ref().map(Vec::as_slice);
                    merged.extend(self.list(what, lists, |_| false, Field::value));
                }
                None if at < sides[1].len() && !changed.contains(&kind(field)) => {
                    merged.push(field.clone());
                }
                None => {}
            }
        }
        merged
    }

    fn terms(&mut self, lang: &Lang, mut sides: Three<Vec<Term>>) -> Vec<Term> {
        if sides[2] == sides[0] {
            return std::mem::take(&mut sides[1]);
        }
        follow_respelling(&mut sides, 1, 2);
        follow_respelling(&mut sides, 2, 1);
        self.settle_removals(&mut sides);
        let spellings = sides.each_ref().map(|side| Vec::from_iter(side.iter().map(spelling)));
        let [base, stored, given] = sides.each_ref().map(|side| by_spelling(side));
        let kept = self.list(
            || format!("the {lang} term"),
            spellings.each_ref().map(Vec::as_slice),
            |text| stored[text].reviewed,
            String::as_str,
        );
        let merge = |text: &String| match (stored.get(text), given.get(text)) {
            (Some(stored), Some(given)) => {
                Some(self.term([base.get(text).copied().unwrap_or(&stored.bare()), stored, given]))
            }
            (stored, given) => stored.or(given).map(|&term| term.clone()),
        };
        let mut merged = Vec::from_iter(kept.iter().filter_map(merge));
        self.keep_one_preferred(lang, &mut merged, [&base, &stored, &given]);
        merged
    }

    fn term(&mut self, [base, stored, given]: Three<&Term>) -> Term {
        let is_untouched = (stored.text(), stored.reviewed) == (base.text(), base.reviewed);
        let mut term = if is_untouched { given } else { stored }.bare();
        term.reviewed = if is_untouched { given } else { stored }.reviewed;
        let owner = format!(" of {:?}", term.text());
        term.set_status(match [base, stored, given].map(Term::status) {
            [base, stored, given] if given == base || given == stored => stored,
            [base, stored, given] if stored == base => given,
            [_, stored, given] => {
                let show = |own: Option<Status>| own.map_or("none", Status::as_str).to_owned();
                self.settle(format!("the status{owner}"), [stored, given], show)
            }
        });
        term.fields = self.fields(&owner, [base, stored, given].map(Term::fields));
        term
    }

    /// A term that one side took out and the other changed is a conflict. If the change wins, the
    /// term is put back.
    fn settle_removals(&mut self, sides: &mut Three<Vec<Term>>) {
        let [stored, given] = [&sides[1], &sides[2]].map(|side| by_spelling(side));
        let mut restored = Vec::new();
        for (at, was) in sides[0].iter().enumerate() {
            let now = [&stored, &given].map(|side| side.get(&spelling(was)).copied());
            let ([Some(kept), None] | [None, Some(kept)]) = now else { continue };
            if described(kept) != described(was) {
                let what = format!("the {} term {:?}", was.lang(), was.text());
                let show = |own: Option<&Term>| own.map_or(Conflict::REMOVED.into(), described);
                if self.settle(what, now, show).is_some() {
                    restored.push((if now[0].is_none() { 1 } else { 2 }, at, was.clone()));
                }
            }
        }
        for (side, at, term) in restored {
            sides[side].insert(at.min(sides[side].len()), term);
        }
    }

    /// Each side may have made another term preferred. The loser's is then admitted.
    fn keep_one_preferred(
        &mut self,
        lang: &Lang,
        merged: &mut [Term],
        [base, stored, given]: Three<&BySpelling<'_>>,
    ) {
        let is_preferred = |term: &Term| term.status() == Some(Status::Preferred);
        let unshared = |other: &BySpelling<'_>| {
            let is_unshared = |&at: &usize| {
                is_preferred(&merged[at])
                    && !other.get(&spelling(&merged[at])).is_some_and(|own| is_preferred(own))
            };
            Vec::from_iter((0..merged.len()).filter(is_unshared))
        };
        let (ours, theirs) = (unshared(given), unshared(stored));
        if ours.is_empty() || theirs.is_empty() {
            return;
        }
        // A review's new term was preferred only for being the first of its language.
        let is_by_default =
            |&at: &usize| merged[at].reviewed && !base.contains_key(&spelling(&merged[at]));
        let show = |own: &Vec<usize>| Conflict::quoted(own.iter().map(|&at| merged[at].text()));
        let what = format!("the preferred {lang} term");
        let stays =
            !ours.iter().all(is_by_default) && *self.settle(what, [&ours, &theirs], show) == ours;
        for at in if stays { theirs } else { ours } {
            merged[at].set_status(Some(Status::Admitted));
        }
    }
}

/// The items of both sides, each once. The stored order holds, unless the given list has its old items
/// in another order. An item that only the other side has follows the one that it follows there.
fn interleaved<K: Eq + Hash>([base, stored, given]: Three<&[K]>) -> Vec<&K> {
    let [in_base, in_given] = [base, given].map(FxHashSet::from_iter);
    let kept = base.iter().filter(|item| in_given.contains(item));
    let is_reordered = kept.ne(given.iter().filter(|item| in_base.contains(item)));
    let (first, second) = if is_reordered { (given, stored) } else { (stored, given) };
    let mut places = FxHashMap::from_iter(first.iter().zip((1..).map(|at| (at, 0))));
    // A new first item stands where the one that it replaces stood.
    let replaced = base.first().filter(|item| !second.contains(item));
    let mut last = replaced.and_then(|item| places.get(item).copied()).unwrap_or((0, 0));
    for item in second {
        last = *places.entry(item).or_insert((last.0, last.1 + 1));
    }
    let mut items = Vec::from_iter(places.keys().copied());
    items.sort_by_key(|item| places[item]);
    items
}

type BySpelling<'a> = FxHashMap<String, &'a Term>;

fn spelling(term: &Term) -> String {
    key::canonical(term.text())
}

fn by_spelling(terms: &[Term]) -> BySpelling<'_> {
    terms.iter().rev().map(|term| (spelling(term), term)).collect()
}

/// What people have said of a term, apart from the record of its review.
fn described(term: &Term) -> String {
    let fields = term.fields.iter().filter(|field| !field.is_review());
    let fields = fields.map(|field| format!(", with the {} {:?}", field.name(), field.value()));
    term.status().map_or("kept", Status::as_str).to_owned() + &String::from_iter(fields)
}

/// Where one side has put a term in another's place, the other two get that spelling too. What the
/// other side says of the term then goes with it.
fn follow_respelling(sides: &mut Three<Vec<Term>>, own: usize, other: usize) {
    let [in_base, in_own, in_other] = [0, own, other].map(|side| by_spelling(&sides[side]));
    let lacks = |side: &BySpelling<'_>, term: &Term| !side.contains_key(&spelling(term));
    let dropped = Vec::from_iter(sides[0].iter().filter(|term| lacks(&in_own, term)));
    let added = Vec::from_iter(sides[own].iter().filter(|term| lacks(&in_base, term)));
    let (&[old], &[new]) = (&dropped[..], &added[..]) else { return };
    if !new.reviewed && !lacks(&in_other, old) && lacks(&in_other, new) {
        let (old, new) = (old.clone(), new.clone());
        for side in [0, other] {
            let terms = sides[side].iter_mut().filter(|term| term.is_spelt_as(&old));
            terms.for_each(|term| *term = term.respelt_as(&new));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `*` marks a preferred term, `!` a forbidden one and `+` a review's. `name=value` is a field.
    fn concept(written: &str) -> Concept {
        written.split(' ').fold(Concept::new(), |concept, word| {
            if let Some((name, value)) = word.split_once('=') {
                return concept.with_field(Field::new(name, value));
            }
            let lang = if word.starts_with(char::is_uppercase) { "de" } else { "fr" };
            let mut term = Term::new(lang, word.trim_end_matches(['*', '!', '~', '+'])).unwrap();
            let signs =
                [('*', Status::Preferred), ('!', Status::Forbidden), ('~', Status::Admitted)];
            term.set_status(signs.iter().find(|own| word.contains(own.0)).map(|own| own.1));
            term.reviewed = word.contains('+');
            concept.with_term(term)
        })
    }

    fn merged(sides: Three<&str>, prefer: Prefer) -> (Concept, Vec<String>) {
        let (merged, conflicts) = merge(sides.map(concept).each_ref(), prefer);
        (merged, conflicts.iter().map(Conflict::to_string).collect())
    }

    #[test]
    fn changes_to_different_things_both_stand() {
        for [base, stored, given, expected] in [
            ["a N", "b N", "a M", "b M"],
            ["a", "a b", "a c", "a c b"],
            ["a b", "a b c+", "d b", "d b c+"],
            ["a", "b", "a!", "b!"],
            ["a b", "a", "a b note=x", "a note=x"],
            ["a b c", "a b c N", "c a b", "c a b N"],
            ["a", "b c", "b", "b c"],
            ["a note=x", "a note=x note=y", "a note=z", "a note=z note=y"],
            ["a note=x", "a! note=y", "a note=y", "a! note=y"],
            ["a note=x", "a! note=x", "a", "a!"],
            ["N", "N a*+", "N b*", "N b* a~+"],
        ] {
            let outcome = merged([base, stored, given], Prefer::Stored);
            assert_eq!(outcome, (concept(expected), Vec::new()), "{base}, {stored}, {given}");
        }
    }

    #[test]
    fn two_changes_to_one_thing_conflict_and_the_preferred_side_wins() {
        for [base, stored, given, named] in [
            ["a", "b", "c", "the fr term is \"b\" in the index, but \"c\" in the file"],
            ["a N", "N", "c N", "is removed in the index, but \"c\""],
            ["a N", "b N", "N", "is \"b\" in the index, but removed"],
            ["N", "N a", "N b", "is \"a\" in the index, but \"b\""],
            ["a", "a*", "a!", "status of \"a\" is preferred in the index, but forbidden"],
            ["a b", "a", "a b!", "\"b\" is removed in the index, but forbidden"],
            ["a note=x", "a note=y", "a note=z", "note is \"y\" in the index, but \"z\""],
            ["a note=x", "a", "a note=z", "note is removed in the index, but \"z\""],
            ["a", "a note=y", "a note=z", "note is \"y\" in the index, but \"z\""],
            ["a* b~ c~", "a~ b* c~", "a~ b~ c*", "preferred fr term is \"b\" in the index"],
            ["a N", "a", "N", "what is left is \"a\" in the index, but \"N\""],
        ] {
            for (prefer, winner) in [(Prefer::Stored, stored), (Prefer::File, given)] {
                let (mut merged, conflicts) = merged([base, stored, given], prefer);
                let mut winner = concept(winner);
                merged.terms.sort_by_key(spelling);
                winner.terms.sort_by_key(spelling);
                assert_eq!(merged, winner, "{base}, {stored}, {given}");
                assert!(conflicts.len() == 1 && conflicts[0].contains(named), "{conflicts:?}");
            }
        }
    }
}
