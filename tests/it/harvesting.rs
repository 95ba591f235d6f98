//! The vocabulary that is taken from a host.

use tantivy::tokenizer::{Language, LowerCaser, SimpleTokenizer, Stemmer, TextAnalyzer};
use termbridge::tantivy_0_27::Harvest;
use termbridge::{Model, Writer};

use crate::support::*;

fn vocabulary(scratch: &Scratch) -> Vec<String> {
    let terms = scratch.snapshot().complete("fr", "", 100).unwrap();
    terms.iter().map(|term| term.text().to_owned()).collect()
}

#[test]
fn a_second_harvest_encodes_what_is_new_and_drops_what_is_gone() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let host = Host::of(Language::French, &["les pales 2025", "pales, pale", "moyeu"]);
    let harvest = |writer: &mut Writer| {
        Harvest::new("fr", vec![host.body])
            .titles(vec![host.copy])
            .run(&host.searcher(), writer)
            .unwrap();
    };
    scratch.build(toy.model(), |writer| {
        writer.add_terms("fr", ["rotor"]).unwrap();
        harvest(writer);
    });
    assert_eq!(
        vocabulary(&scratch),
        ["les pales 2025", "moyeu", "pale", "pales", "pales, pale", "rotor"]
    );

    host.change(&["nacelle"], &["moyeu"]);
    assert_eq!(scratch.update(toy.model(), harvest).encoded(), 1);
    assert_eq!(
        vocabulary(&scratch),
        ["les pales 2025", "nacelle", "pale", "pales", "pales, pale", "rotor"]
    );
    assert_eq!(scratch.run("export terms.tb - --format jsonl --candidates").lines().count(), 1);
    assert!(scratch.snapshot().spot("fr", "nacelle").unwrap().is_empty());
    scratch.assert_sound();
}

#[test]
fn the_command_spells_out_stems_by_the_analyser_that_is_stated() {
    let (scratch, host) =
        (Scratch::new(), Host::of(Language::French, &["Des éoliennes flottantes"]));
    let harvest = || scratch.command("harvest terms.tb --lang fr --model none");
    assert_mentions(fails(harvest().arg(host.path())), &["field body", "--analyser"]);
    succeeds(harvest().arg(host.path()).args(["--analyser", "lowercase,stop,stem"]));
    assert_eq!(vocabulary(&scratch), ["éoliennes", "flottantes"]);
    assert_mentions(
        fails(scratch.command("harvest terms.tb --lang fr --field text").arg(host.path())),
        &["text", "body, copy"],
    );
    assert_mentions(scratch.refuse("harvest terms.tb nowhere --lang fr"), &["nowhere"]);
}

#[test]
fn stems_serve_where_no_text_is_stored() {
    let stems = TextAnalyzer::builder(SimpleTokenizer::default())
        .filter(LowerCaser)
        .filter(Stemmer::new(Language::French));
    let host = Host::new(stems.build(), false, &["anémomètres", "paramétrisées", "moyeu"]);
    let snapshot = Scratch::new().build(Model::none(), |writer| {
        Harvest::new("fr", vec![host.body]).run(&host.searcher(), writer).unwrap();
    });
    let parser = host.parser(snapshot.pair("en", "fr").unwrap());
    assert_eq!(host.search(&parser, "anemometer")[0], "anémomètres");
    assert_eq!(host.search(&parser, "parametrised")[0], "paramétrisées");
}
