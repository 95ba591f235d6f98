//! Reranking by passages, as the host and the index change.

use std::fs;

use tantivy::collector::Count;
use tantivy::tokenizer::{SimpleTokenizer, TextAnalyzer};
use termbridge::tantivy_0_27::{Harvest, Rerank};
use termbridge::{Index, Model, Passages, Snapshot, Writer};

use crate::support::*;

fn passages(snapshot: &Snapshot) -> Option<Passages> {
    Passages::of(snapshot.pair("en", "fr").unwrap(), "")
}

fn reopened(scratch: &Scratch, toy: &Toy) -> Snapshot {
    Index::options().model(toy.model()).open(scratch.index()).unwrap().snapshot()
}

fn store(writer: &mut Writer, bodies: &[&[usize]]) {
    let document =
        |(id, body): (usize, &&[usize])| (id.to_string(), String::new(), Toy::phrase("fr", body));
    writer.set_passages("", "fr", bodies.iter().enumerate().map(document)).unwrap();
}

#[test]
fn ids_and_scores_of_any_engine_are_reranked() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let snapshot = scratch.build(toy.model(), |writer| store(writer, &[&[5, 6], &[1, 2]]));
    let (passages, query) = (passages(&snapshot).unwrap(), Toy::phrase("en", &[1, 2]));
    let order = |query: &str, scale: f32| {
        let matches = [("0", 10.0 * scale), ("new", 9.5 * scale), ("1", 9.0 * scale)];
        passages.rerank(query, matches).unwrap().into_iter().map(|(id, _)| id).collect::<Vec<_>>()
    };
    assert_eq!(order(&query, 1.0), ["1", "new", "0"]);
    assert_eq!(order(&query, 1e6), ["1", "new", "0"]);
    let excluding = format!("{query} -({})", Toy::phrase("en", &[5, 6, 5, 6, 5, 6]));
    assert_eq!(order(&excluding, 1.0), ["1", "new", "0"]);
    assert_eq!(order("", 1.0), ["0", "new", "1"]);
    assert_mentions(passages.rerank(&query, [("7", f32::NAN)]).unwrap_err(), &["7"]);
    assert!(Passages::of(snapshot.pair("en", "fr").unwrap(), "another").is_none());
}

#[test]
fn a_harvest_encodes_what_is_new_and_outlives_the_hosts_merges_and_deletions() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let [far, gone, near] = [&[1, 1, 7][..], &[9], &[1, 2]].map(|words| Toy::phrase("fr", words));
    let host = Host::new(TextAnalyzer::from(SimpleTokenizer::default()), true, &[&gone, &far]);
    let harvest = |writer: &mut Writer| {
        Harvest::new("fr", vec![host.body])
            .passages(host.copy)
            .run(&host.searcher(), writer)
            .unwrap();
    };
    scratch.build(toy.model(), harvest);
    host.change(&[&near], &[]);
    assert_eq!(scratch.update(toy.model(), harvest).encoded_passages(), 1);
    assert_eq!(scratch.update(toy.model(), harvest).encoded_passages(), 0);
    scratch.update(toy.model(), |writer| _ = writer.compact().unwrap());
    assert_eq!(
        scratch.list("terms.tb").iter().filter(|name| name.ends_with(".passages")).count(),
        1
    );
    scratch.assert_sound();

    host.change(&[], &[&gone]);
    let mut merger =
        host.index.writer_with_num_threads::<tantivy::TantivyDocument>(1, 15_000_000).unwrap();
    merger.merge(&host.index.searchable_segment_ids().unwrap()).wait().unwrap();
    let (snapshot, searcher) = (reopened(&scratch, &toy), host.searcher());
    let query =
        host.parser(snapshot.pair("en", "fr").unwrap()).parse(&Toy::phrase("en", &[1])).unwrap();
    assert_eq!(host.run(&query)[0], far);
    let rerank =
        Rerank::new(&passages(&snapshot).unwrap(), &Toy::phrase("en", &[1, 2]), host.copy, 1)
            .unwrap();
    let best = searcher.search(&query, &rerank).unwrap();
    assert_eq!(host.texts(&searcher, &best), [near]);
    assert_eq!(searcher.search(&query, &(Count, rerank)).unwrap().1, best);
}

#[test]
fn damaged_passages_are_reported_and_cost_nothing_else() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let damage = |ending: &str| {
        let name =
            scratch.list("terms.tb").into_iter().find(|name| name.ends_with(ending)).unwrap();
        let path = scratch.index().join(name);
        let mut bytes = fs::read(&path).unwrap();
        bytes[3] ^= 1;
        fs::write(&path, bytes).unwrap();
        assert_mentions(&Index::check(scratch.index()).unwrap().faults()[0], &[ending]);
        Writer::options().model(toy.model()).repair(scratch.index()).unwrap().losses().to_vec()
    };
    scratch.build(toy.model(), |writer| {
        writer.add_concept(concept([("en", "hub"), ("fr", "moyeu")])).unwrap();
        store(writer, &[&[1]]);
    });
    assert_eq!(damage(".terms"), [""; 0]);
    assert!(passages(&scratch.snapshot()).is_some());
    assert_mentions(&damage(".passages")[0], &["passages", "harvest"]);
    assert!(passages(&scratch.snapshot()).is_none());
    assert_eq!(scratch.snapshot().concept_count(), 1);
}

#[test]
fn passages_go_with_their_model_or_their_documents() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    scratch.build(toy.model(), |writer| store(writer, &[&[1]]));
    scratch.update(toy.model(), |writer| store(writer, &[]));
    assert!(passages(&scratch.snapshot()).is_none());

    scratch.update(toy.model(), |writer| store(writer, &[&[1]]));
    let mut writer = Writer::options().rebuild(scratch.index(), Model::none()).unwrap();
    assert_mentions(writer.set_passages("", "fr", [("1", "a", "b")]).unwrap_err(), &["encoder"]);
    writer.commit().unwrap();
    assert!(passages(&scratch.snapshot()).is_none());
    scratch.assert_sound();
}
