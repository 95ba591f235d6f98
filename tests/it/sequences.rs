//! Random sequences of a terminologist's work, beside a plain model of the rules in docs/review.md.

use std::collections::{BTreeMap, BTreeSet};

use termbridge::{
    Basis, Concept, Edit, Expander, Input, Model, Output, Prefer, Snapshot, Term, Writer,
};

use crate::support::*;

const WORDS: usize = 5;

/// English terms start with `e`, and French ones with `f`.
type Pair = [String; 2];

#[derive(Clone, Debug, Default)]
struct Entry {
    /// Each term, and whether a review put it there.
    terms: BTreeMap<String, bool>,
    /// The French term of each row of the glossary that it was made from.
    rows: BTreeMap<usize, String>,
}

impl Entry {
    fn holds(&self, terms: &[String]) -> bool {
        terms.iter().all(|term| self.terms.contains_key(term))
    }

    fn of(&self, letter: &str) -> impl Iterator<Item = &String> {
        self.terms.keys().filter(move |term| term.starts_with(letter))
    }
}

#[derive(Clone, Debug, Default)]
struct Plain {
    entries: Vec<Entry>,
    /// Whether each pair was accepted, and the suggestion of the row that said so.
    decisions: BTreeMap<Pair, (bool, String)>,
}

impl Plain {
    fn accepted(&self) -> Vec<Pair> {
        self.decisions
            .iter()
            .filter(|(_, (accepted, _))| *accepted)
            .map(|(pair, _)| pair.clone())
            .collect()
    }

    fn is_housed(&self, pair: &Pair) -> bool {
        self.entries.iter().any(|entry| entry.holds(pair))
    }

    fn found(&mut self, pair: &Pair) {
        self.entries.push(Entry {
            terms: pair.clone().map(|term| (term, true)).into(),
            ..Entry::default()
        });
    }

    /// Takes a term out. An acceptance that needed it falls if a person did so, and else moves.
    fn take_out(&mut self, at: usize, term: &str, by_person: bool) {
        let terms = &mut self.entries[at].terms;
        if terms.remove(term).is_some()
            && terms.len() == 1
            && terms.values().all(|&reviewed| reviewed)
        {
            self.entries[at] = Entry::default();
        }
        for pair in self.accepted() {
            match by_person {
                _ if self.is_housed(&pair) => {}
                true => _ = self.decisions.remove(&pair),
                false => self.found(&pair),
            }
        }
    }

    fn withdraw(&mut self, pair: &Pair) {
        if self.decisions.remove(pair).is_none_or(|(accepted, _)| accepted) {
            self.release(pair);
        }
    }

    fn release(&mut self, pair: &Pair) {
        for at in 0..self.entries.len() {
            let entry = self.entries[at].clone();
            let reviewed: Vec<_> =
                pair.iter().rev().filter(|&term| entry.holds(pair) && entry.terms[term]).collect();
            let accepted = self.accepted();
            let is_alone = |term: &&&String| {
                !accepted.iter().any(|other| other.contains(term) && entry.holds(other))
            };
            if let Some(term) =
                reviewed.iter().find(is_alone).or(reviewed.first().filter(|_| reviewed.len() == 2))
            {
                self.take_out(at, term, false);
            }
        }
    }

    fn decide(&mut self, pair: Pair, accept: bool, row: &str) {
        if self.decisions.get(&pair).is_some_and(|&(accepted, _)| accepted == accept) {
            return;
        }
        self.decisions.insert(pair.clone(), (accept, row.to_owned()));
        if !accept {
            return self.release(&pair);
        }
        let home = [0, 1].into_iter().find_map(|side| {
            let holders: Vec<usize> = (0..self.entries.len())
                .filter(|&at| self.entries[at].holds(&pair[side..=side]))
                .collect();
            let [at] = holders[..] else { return None };
            let synonyms: Vec<_> = self.entries[at].of(&pair[side][..1]).collect();
            (synonyms.len() == 1 || synonyms.iter().all(|&term| !self.entries[at].terms[term]))
                .then_some((at, side))
        });
        match home {
            _ if self.is_housed(&pair) => {}
            Some((at, side)) => _ = self.entries[at].terms.insert(pair[1 - side].clone(), true),
            None => self.found(&pair),
        }
    }

    fn import(&mut self, id: usize, french: &str) {
        let Some(at) = self.entries.iter().position(|entry| entry.rows.contains_key(&id)) else {
            let terms = [(format!("e{id}"), false), (french.to_owned(), false)].into();
            return self.entries.push(Entry { terms, rows: [(id, french.to_owned())].into() });
        };
        if let Some(old) =
            self.entries[at].rows.insert(id, french.to_owned()).filter(|old| old != french)
        {
            self.entries[at].terms.insert(french.to_owned(), false);
            self.take_out(at, &old, false);
        }
    }

    /// The approved pairs. A format of plain entries lacks each term that was rejected in its own.
    fn pairs(&self, is_plain: bool) -> BTreeSet<Pair> {
        let is_rejected = |en: &String, fr: &String| {
            self.decisions.get(&[en.clone(), fr.clone()]).is_some_and(|(accepted, _)| !accepted)
        };
        let mut pairs = BTreeSet::new();
        for entry in &self.entries {
            for fr in
                entry.of("f").filter(|fr| !is_plain || !entry.of("e").any(|en| is_rejected(en, fr)))
            {
                pairs.extend(
                    entry
                        .of("e")
                        .filter(|en| !is_rejected(en, fr))
                        .map(|en| [en.clone(), fr.clone()]),
                );
            }
        }
        pairs
    }
}

fn spelt(text: &str) -> Term {
    term(if text.starts_with('e') { "en" } else { "fr" }, text)
}

fn spellings(concept: &Concept) -> BTreeSet<String> {
    concept.terms().iter().map(|term| term.text().to_owned()).collect()
}

fn upload(name: &str, bytes: &[u8]) -> Input {
    Input::from_reader(name, bytes).unwrap().languages(["en", "fr"])
}

fn download(snapshot: &Snapshot, output: Output) -> Vec<u8> {
    let mut bytes = Vec::new();
    snapshot.export_to(&mut bytes, output).unwrap();
    bytes
}

/// What a sequence has left behind.
#[derive(Default)]
struct Past {
    /// Each change that stands, with the model as it was before.
    changes: Vec<(u64, Plain)>,
    /// The sheets and exports so far. A sheet is old only while the change that read it stands.
    files: Vec<(u64, Input)>,
}

/// Does one thing to both, and says what.
fn step(
    plain: &mut Plain,
    past: &mut Past,
    writer: &mut Writer,
    rng: &mut fastrand::Rng,
) -> String {
    let [en, fr, other] = ['e', 'f', 'f'].map(|letter| format!("{letter}{}", rng.usize(..WORDS)));
    let (pair, snapshot) = ([en.clone(), fr.clone()], writer.snapshot());
    // A concept that no other has the terms of, as the model and the index know it.
    let mut pick = || {
        let at = rng.choice(0..plain.entries.len())?;
        let mut same = concepts(&snapshot);
        same.retain(|concept| spellings(concept).iter().eq(plain.entries[at].terms.keys()));
        (same.len() == 1).then(|| (at, snapshot.id_of(&same[0]).unwrap()))
    };
    let picked = [pick(), pick()];
    let last = snapshot.last_change().unwrap();
    match (rng.u8(..16), picked) {
        (0..=1, _) => {
            let table = format!("id,en,fr\n{},{en},{fr}\n", &en[1..]);
            // A merge may have given the old term a status, which its removal then conflicts with.
            writer.import(upload("glossary.csv", table.as_bytes()).prefer(Prefer::File)).unwrap();
            plain.import(en[1..].parse().unwrap(), &fr);
            table
        }
        (2..=5, _) => {
            let correction = Some(&other).filter(|&other| *other != fr && rng.bool());
            let accept = rng.bool();
            let marks = format!(
                "{},{}",
                if accept { "accept" } else { "reject" },
                correction.map_or("", |term| term)
            );
            let sheet = format!(
                "source,target,decision,correction,row key\n{en},{fr},{marks},c{last}-0-0\n"
            );
            past.files.push((last + 1, upload("sheet.csv", sheet.as_bytes())));
            writer.import(upload("sheet.csv", sheet.as_bytes())).unwrap();
            for earlier in plain.accepted().into_iter().filter(|_| correction.is_some()) {
                let is_wanted = Some(&earlier[1]) == correction || accept && earlier == pair;
                if earlier[0] == en && plain.decisions[&earlier].1 == fr && !is_wanted {
                    plain.withdraw(&earlier);
                }
            }
            plain.decide(pair, accept, &fr);
            correction
                .into_iter()
                .for_each(|term| plain.decide([en.clone(), term.clone()], true, &fr));
            sheet
        }
        (6, _) => {
            writer.withdraw(spelt(&en), spelt(&fr)).unwrap();
            plain.withdraw(&pair);
            format!("withdraw {pair:?}")
        }
        (7, [Some((at, id)), _])
            if plain.entries[at].terms.len() > 2 && plain.entries[at].holds(&pair[1..]) =>
        {
            writer.edit(&id, [Edit::Remove(spelt(&fr))]).unwrap();
            plain.take_out(at, &fr, true);
            format!("take {fr} out of {id}")
        }
        (7..=8, [Some((at, id)), _]) if !plain.entries[at].holds(&pair[1..]) => {
            writer.edit(&id, [Edit::Add(spelt(&fr))]).unwrap();
            let entry = &mut plain.entries[at];
            entry.terms.insert(fr.clone(), false);
            plain
                .decisions
                .retain(|pair, (accepted, _)| *accepted || pair[1] != fr || !entry.holds(pair));
            format!("put {fr} into {id}")
        }
        (9, [Some((at, first)), Some((from, second))]) if at != from => {
            writer.merge([&first, &second]).unwrap();
            let part = std::mem::take(&mut plain.entries[from]);
            plain.entries[at].rows.extend(part.rows);
            for (term, reviewed) in part.terms {
                *plain.entries[at].terms.entry(term).or_insert(true) &= reviewed;
            }
            format!("merge {first} {second}")
        }
        (10, _) => {
            writer.compact().unwrap();
            "compact".to_owned()
        }
        (11..=12, _) if !past.files.is_empty() => {
            let (_, old) = rng.choice(&past.files).unwrap();
            writer.import(old.clone()).unwrap();
            format!("add again {old:?}")
        }
        (13, _) if !past.changes.is_empty() => {
            let undone = writer.undo(None).unwrap();
            let (change, before) = past.changes.pop().unwrap();
            assert_eq!(undone, change);
            *plain = before;
            past.files.retain(|&(own, _)| own != change);
            format!("undo {change}")
        }
        _ => {
            let name = rng.choice(EXPORTS).unwrap();
            past.files.push((
                0,
                upload(name, &download(&snapshot, Output::new(name).reviews(rng.bool()))),
            ));
            writer.import(upload(name, &download(&snapshot, name.into()))).unwrap();
            format!("export and import {name}")
        }
    }
}

/// The pairs that an export offers to whoever reads it.
fn offered(snapshot: &Snapshot, name: &str, reader: &Scratch) -> BTreeSet<Pair> {
    let mut writer = Writer::create(reader.index(), Model::none()).unwrap();
    writer.import(upload(name, &download(snapshot, name.into()))).unwrap();
    let mut pairs = BTreeSet::new();
    for terms in writer.changes().iter().map(|change| spellings(change.after.as_ref().unwrap())) {
        let of = |letter| terms.iter().filter(move |term| term.starts_with(letter));
        pairs.extend(of('e').flat_map(|en| of('f').map(move |fr| [en.clone(), fr.clone()])));
    }
    pairs
}

fn compare(plain: &Plain, snapshot: &Snapshot, log: &[String]) {
    let mut stored: Vec<Vec<String>> =
        concepts(snapshot).iter().map(|own| Vec::from_iter(spellings(own))).collect();
    let mut expected: Vec<Vec<String>> =
        plain.entries.iter().map(|own| own.terms.keys().cloned().collect()).collect();
    stored.sort();
    expected.sort();
    assert_eq!((stored, snapshot.decision_count()), (expected, plain.decisions.len()), "{log:#?}");

    let (pair, pairs) = (snapshot.pair("en", "fr").unwrap(), plain.pairs(false));
    let all = |translate: &dyn Fn(&str) -> Vec<String>| -> BTreeSet<Pair> {
        let with = |en: String| translate(&en).into_iter().map(move |fr| [en.clone(), fr]);
        numbered('e', 0..WORDS).into_iter().flat_map(with).collect()
    };
    assert_eq!(all(&|en| approved(&pair, en)), pairs, "lookup after {log:#?}");
    let searched = all(&|en| {
        let spans = Expander::new(pair.clone()).expand(en).unwrap().spans.into_iter();
        let own =
            spans.flat_map(|span| span.alternatives).filter(|one| one.basis == Basis::Approved);
        own.map(|one| one.text).collect()
    });
    assert_eq!(searched, pairs, "search after {log:#?}");

    let lines = |format: &str| -> BTreeSet<Pair> {
        let text = String::from_utf8(download(
            snapshot,
            Output::new("a").format(format).languages(["en", "fr"]),
        ))
        .unwrap();
        let pairs = text.lines().flat_map(|line| {
            line.match_indices('f')
                .map(|(at, _)| [line[..2].to_owned(), line[at..at + 2].to_owned()])
        });
        pairs.collect()
    };
    assert_eq!(lines("synonyms"), pairs, "synonyms after {log:#?}");
    let (mt, sources) = (lines("mt"), BTreeSet::from_iter(pairs.iter().map(|pair| &pair[0])));
    assert!(
        mt.is_subset(&pairs) && mt.iter().map(|pair| &pair[0]).eq(sources),
        "mt after {log:#?}"
    );

    // JSON Lines gives back the rejected pairs of a concept, with their rejections.
    let (reader, mut whole) = (Scratch::new(), pairs);
    whole.extend(plain.decisions.keys().filter(|pair| plain.is_housed(pair)).cloned());
    for name in EXPORTS {
        let expected = if name == "a.jsonl" { whole.clone() } else { plain.pairs(true) };
        assert_eq!(offered(snapshot, name, &reader), expected, "{name} after {log:#?}");
    }
}

#[test]
fn lookup_search_and_every_export_agree_with_a_plain_model() {
    let seeds = std::env::var("SEEDS").map_or(6, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (scratch, mut plain, mut rng) =
            (Scratch::new(), Plain::default(), fastrand::Rng::with_seed(seed));
        let mut writer =
            Writer::options().adapt(false).create(scratch.index(), Model::none()).unwrap();
        writer.add_terms("en", ["unpaired"]).unwrap();
        writer.add_terms("fr", ["seul"]).unwrap();
        writer.commit().unwrap();
        let (mut log, mut past) = (vec![format!("seed {seed}")], Past::default());
        for _ in 0..44 {
            let (before, last) = (plain.clone(), writer.snapshot().last_change().unwrap());
            log.push(step(&mut plain, &mut past, &mut writer, &mut rng));
            plain.entries.retain(|entry| !entry.terms.is_empty());
            writer.commit().unwrap();
            let latest = writer.snapshot().history().next().map(Result::unwrap);
            let made = latest.filter(|entry| entry.change > last && entry.undoes.is_none());
            past.changes.extend(made.map(|entry| (entry.change, before)));
            compare(&plain, &writer.snapshot(), &log);
        }
        assert_restores(&writer.snapshot());
        past.changes.iter().for_each(|_| _ = writer.undo(None).unwrap());
        writer.commit().unwrap();
        compare(&Plain::default(), &writer.snapshot(), &log);
        scratch.assert_sound();
    }
}
