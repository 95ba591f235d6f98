//! A vocabulary that keeps up with its host, and is never wiped by accident.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tantivy::tokenizer::Language;
use termbridge::tantivy_0_27::Harvest;
use termbridge::{ErrorKind, Index, Model, Passages, Writer};

use crate::support::*;

/// Documents of eight words each, of which some are common and most are rare.
fn documents(ids: std::ops::Range<usize>) -> Vec<Value> {
    let document = |id: usize| {
        let mut rng = fastrand::Rng::with_seed(id as u64);
        let word = |_| {
            let rank = 2000f32.powf(rng.f32()) as u32;
            String::from_iter(
                "mot".chars().chain(rank.to_string().bytes().map(|digit| (digit + 49) as char)),
            )
        };
        json!({"sku": id, "name": Vec::from_iter((0..8).map(word)).join(" ")})
    };
    ids.map(document).collect()
}

fn host(documents: &[Value]) -> termbridge::Host {
    termbridge::Host::of_documents(documents, "fr").unwrap().id("sku")
}

fn lines(documents: &[Value]) -> String {
    documents.iter().map(|document| format!("{document}\n")).collect()
}

/// Each harvested term's rarity, from the records of a compacted copy of the index.
fn rarities(scratch: &Scratch) -> BTreeMap<String, i64> {
    let copy = Scratch::new();
    copy.copy_index(&scratch.index());
    Writer::open(copy.index()).unwrap().compact().unwrap();
    let name = copy.list("terms.tb").into_iter().find(|name| name.ends_with(".records")).unwrap();
    let term = |line: &str| {
        let record: Value = line.splitn(3, '\t').nth(2).unwrap().parse().unwrap();
        let harvested = record.get("harvested")?;
        Some((harvested["term"]["text"].as_str()?.to_owned(), harvested["rarity"].as_i64()?))
    };
    fs::read_to_string(copy.index().join(name)).unwrap().lines().filter_map(term).collect()
}

#[test]
fn a_file_of_changed_products_is_refused_until_it_is_an_update_or_a_replacement() {
    let scratch = Scratch::new();
    scratch.write("all.jsonl", lines(&documents(0..100)));
    scratch.write("today.jsonl", r#"{"sku": 3, "name": "nacelle neuve"}"#);
    scratch.run("harvest terms.tb all.jsonl --lang fr --model none");
    let (before, files) = (rarities(&scratch), scratch.list("terms.tb"));

    let refusal = scratch.refuse("harvest terms.tb today.jsonl --lang fr");
    assert_mentions(refusal, &["--update", "--replace", &format!("{} words", before.len())]);
    assert_eq!(scratch.list("terms.tb"), files);
    scratch.run("harvest terms.tb today.jsonl --lang fr --collection blog");
    scratch.run("harvest terms.tb today.jsonl --lang fr --update --id sku");
    assert_eq!(rarities(&scratch).len(), before.len() + 2);
    scratch.run("harvest terms.tb today.jsonl --lang fr --replace");
    assert_eq!(Vec::from_iter(rarities(&scratch).into_keys()), ["nacelle", "neuve"]);

    for flags in ["--update", "--delete today.jsonl", "--update --id sku --replace"] {
        let line = format!("harvest terms.tb today.jsonl --lang fr {flags}");
        assert_eq!(scratch.command(&line).output().unwrap().status.code(), Some(2), "{flags}");
    }
    let misspelt =
        scratch.refuse("harvest terms.tb today.jsonl --lang fr --update --id sku --field nom");
    assert_mentions(misspelt, &["nom", "name, sku"]);
}

#[test]
fn a_tantivy_host_has_the_same_guard_and_gives_updates_too() {
    let scratch = Scratch::new();
    let (all, one) = (
        Host::of(Language::French, &["pale moyeu rotor"]),
        Host::of(Language::French, &["nacelle"]),
    );
    let harvest = |host: &Host| Harvest::new("fr", vec![host.body]);
    scratch.build(Model::none(), |writer| _ = harvest(&all).run(&all.searcher(), writer).unwrap());
    scratch.update(Model::none(), |writer| {
        assert_eq!(
            harvest(&one).run(&one.searcher(), writer).unwrap_err().kind(),
            ErrorKind::Conflict
        );
    });
    succeeds(scratch.command("harvest terms.tb --lang fr --update --id copy").arg(one.path()));
    assert_eq!(rarities(&scratch).len(), 4);

    let empty = Host::of(Language::French, &[]);
    let line = "harvest terms.tb --lang fr --replace --analyser stem";
    assert_mentions(fails(scratch.command(line).arg(empty.path())), &["no words"]);
    scratch.update(Model::none(), |writer| {
        let too_strict = harvest(&one).replace(true).min_documents(2);
        assert_mentions(too_strict.run(&one.searcher(), writer).unwrap_err(), &["no words"]);
        _ = harvest(&one).replace(true).run(&one.searcher(), writer).unwrap()
    });
    assert_eq!(rarities(&scratch).len(), 1);
}

#[test]
fn twenty_updates_give_the_vocabulary_of_one_harvest() {
    let (whole, updated, all) = (Scratch::new(), Scratch::new(), documents(0..1000));
    whole.build(Model::none(), |writer| _ = host(&all).harvest(writer).unwrap());
    updated.build(Model::none(), |_| {});
    for (at, part) in all.chunks(50).enumerate() {
        updated.update(Model::none(), |writer| {
            // A server gives one writer several updates, and a client may send one twice.
            for half in part.chunks(25).chain([&all[at * 7..][..10]]) {
                host(half).update(writer, &[]).unwrap();
            }
        });
    }
    updated.assert_sound();
    let (expected, found) = (rarities(&whole), rarities(&updated));
    assert!(expected.keys().eq(found.keys()));
    let gaps = Vec::from_iter(expected.values().zip(found.values()).map(|(a, b)| (a - b).abs()));
    assert!(gaps.iter().all(|&gap| gap <= 1) && gaps.iter().sum::<i64>() < gaps.len() as i64 / 10);
    assert!(updated.list("terms.tb").iter().filter(|name| name.ends_with(".tally")).count() <= 6);
}

#[test]
fn a_small_update_writes_little_and_a_repeated_one_nothing() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let whole =
        |writer: &mut Writer| _ = host(&documents(0..3000)).passages(true).harvest(writer).unwrap();
    let size = scratch.build(toy.model(), whole).size_on_disk();
    toy.take_count();
    let mut changed = documents(0..1);
    changed.push(json!({"sku": "new", "name": "Nacelle MOTB"}));
    let update = |writer: &mut Writer| _ = host(&changed).update(writer, &[]).unwrap();
    let report = scratch.update(toy.model(), update);
    assert_eq!((report.encoded(), report.encoded_passages(), toy.take_count()), (1, 1, 2));
    assert!(scratch.snapshot().size_on_disk() - size < size / 50);

    let before = rarities(&scratch);
    (0..20).for_each(|_| _ = scratch.update(toy.model(), update));
    assert_eq!((rarities(&scratch), toy.take_count()), (before, 0));
}

#[test]
fn an_update_keeps_to_the_whole_harvests_threshold_and_counts_what_known_documents_gain() {
    let scratch = Scratch::new();
    let named = |name: fn(usize) -> &'static str| {
        Vec::from_iter((0..8).map(|id| json!({"sku": id, "name": name(id)})))
    };
    let first = named(|id| if id == 0 { "pale rare" } else { "pale" });
    scratch
        .build(Model::none(), |writer| _ = host(&first).min_documents(2).harvest(writer).unwrap());
    let again = named(|id| match id {
        0 => "pale rare",
        1..5 => "pale promotion",
        _ => "pale",
    });
    scratch.update(Model::none(), |writer| {
        let report = host(&again).fields(["name", "nom"]).unwrap().update(writer, &[]).unwrap();
        assert_eq!((report.documents, report.missing_fields), (8, vec!["nom".to_owned()]));
    });
    assert_eq!(rarities(&scratch), [("pale".to_owned(), 0), ("promotion".to_owned(), 1)].into());
}

#[test]
fn a_replacement_with_no_ids_says_that_the_old_passages_are_gone() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    scratch.build(toy.model(), |writer| {
        _ = host(&documents(0..9)).passages(true).harvest(writer).unwrap()
    });
    let other =
        termbridge::Host::of_documents([json!({"name": "nacelle"})], "fr").unwrap().replace(true);
    let report = scratch.update(toy.model(), |writer| _ = other.harvest(writer).unwrap());
    assert_mentions(&report.losses()[0], &["passages in fr"]);
    assert!(Passages::of(scratch.snapshot().pair("en", "fr").unwrap(), "").is_none());
}

#[test]
fn a_vocabulary_that_has_no_tally_is_updated_from_its_rarities() {
    let scratch = Scratch::new();
    let shares = [("pale", 0.5), ("moyeu", 1.0 / 1024.0)];
    scratch.build(Model::none(), |writer| writer.set_vocabulary("", "fr", shares).unwrap());
    let new = [json!({"sku": 1, "name": "Pale moyeu rotor"})];
    scratch.update(Model::none(), |writer| _ = host(&new).update(writer, &[]).unwrap());
    let expected =
        [("moyeu", 9), ("pale", 1), ("rotor", 10)].map(|(word, rarity)| (word.to_owned(), rarity));
    assert_eq!(rarities(&scratch), expected.into());
}

#[test]
fn passages_follow_any_sequence_of_updates_and_deletions() {
    let (scratch, toy, mut rng) = (Scratch::new(), Toy::new(), fastrand::Rng::with_seed(5));
    let document =
        |(&id, &word): (&usize, &usize)| json!({"sku": id, "name": Toy::phrase("fr", &[word])});
    let mut held: BTreeMap<usize, usize> = (0..30).map(|id| (id, id % 8)).collect();
    let first = Vec::from_iter(held.iter().map(document));
    scratch.build(toy.model(), |writer| _ = host(&first).passages(true).harvest(writer).unwrap());
    for _ in 0..30 {
        scratch.update(toy.model(), |writer| {
            for _ in 0..rng.usize(1..3) {
                let (gone, id, word) = (rng.usize(..40), rng.usize(..40), rng.usize(..8));
                held.remove(&gone);
                held.insert(id, word);
                host(&[document((&id, &word))]).update(writer, &[&gone.to_string()]).unwrap();
            }
        });
        let snapshot =
            Index::options().model(toy.model()).open(scratch.index()).unwrap().snapshot();
        let passages = Passages::of(snapshot.pair("en", "fr").unwrap(), "").unwrap();
        let word = rng.usize(..8);
        let scores =
            passages.rerank(&Toy::phrase("en", &[word]), (0..40).map(|id| (id.to_string(), 1.0)));
        let scores = scores.unwrap().into_iter();
        let near =
            scores.filter(|&(_, score)| score > 3.3).map(|(id, _)| id.parse::<usize>().unwrap());
        let expected = held.iter().filter(|&(_, &own)| own == word).map(|(&id, _)| id);
        assert_eq!(std::collections::BTreeSet::from_iter(near), expected.collect());
    }
    scratch.assert_sound();
}

#[test]
fn a_file_of_ids_is_read_as_people_save_it() {
    for saved in ["7\na b", "\u{feff}\"7\"\r\n\r\n a b \tsold out\r\n"] {
        let ids = termbridge::Input::from_reader("gone.txt", saved.as_bytes()).unwrap().ids();
        assert_eq!(ids.unwrap(), ["7", "a b"]);
    }
}

#[test]
fn a_kill_during_an_update_loses_nothing() {
    let (scratch, mut rng) = (Scratch::new(), fastrand::Rng::with_seed(2));
    scratch.write("all.jsonl", lines(&documents(0..200)));
    scratch.run("harvest terms.tb all.jsonl --lang fr --model none --id sku");
    let (mut span, mut kills, mut acknowledged) = (Duration::from_millis(20), 0, 0);
    let words = || scratch.snapshot().term_counts().map(|(_, count)| count).sum::<usize>();
    for id in 200.. {
        let letters = String::from_iter(format!("{id}").bytes().map(|digit| (digit + 49) as char));
        scratch.write(
            "new.jsonl",
            json!({"sku": id, "name": format!("un{letters} deux{letters}")}).to_string(),
        );
        let before = words();
        let mut update = scratch.command("harvest terms.tb new.jsonl --lang fr --update --id sku");
        let (mut child, start) = (update.stderr(Stdio::null()).spawn().unwrap(), Instant::now());
        std::thread::sleep(span.mul_f32(1.2 * rng.f32()));
        child.kill().unwrap();
        let (elapsed, is_done) = (start.elapsed(), child.wait().unwrap().success());
        scratch.assert_sound();
        assert!(words() == before + 2 || !is_done && words() == before);
        if is_done {
            (acknowledged, span) = (acknowledged + 1, elapsed);
        } else {
            (kills, span) = (kills + 1, span.mul_f32(1.1));
        }
        if kills >= 40 && acknowledged > 0 {
            break;
        }
    }
}
