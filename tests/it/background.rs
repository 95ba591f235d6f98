//! Dictionaries and memories that teach search, and stay out of the termbase.

use std::fs;

use termbridge::{Expander, Index, Model, Writer};

use crate::support::*;

const DING: &str = "# Version :: 1
Stiefel {m} | Stiefel {pl} | Gummistiefel {pl} :: boot | boots | rubber boots [Am.]; wellies
Gift {n} (Stoff; Mittel) [chem.] :: poison
etw. gießen {vt} :: to water sth.
";

/// An index of a few German words.
fn harvested() -> Scratch {
    let scratch = Scratch::new();
    let words = ["Stiefeln", "Gummistiefel", "Gift", "gießen", "Ebene", "Schlauch", "Tisch"];
    scratch.build(Model::none(), |writer| {
        writer.set_vocabulary("", "de", words.map(|word| (word, 0.1))).unwrap();
    });
    scratch
}

/// The heaviest German alternative of the span that covers a whole query.
fn best(scratch: &Scratch, query: &str) -> Option<String> {
    let expansion =
        Expander::new(scratch.snapshot().pair("en", "de").unwrap()).expand(query).unwrap();
    let span = expansion.spans.into_iter().find(|span| span.text == query)?;
    span.alternatives.into_iter().find(|one| one.lang.as_str() == "de").map(|one| one.text)
}

#[test]
fn dings_pairs_reach_the_forms_that_the_host_has() {
    let scratch = harvested();
    assert_eq!(best(&scratch, "boots"), None);
    scratch.write("de-en", DING);
    scratch.run("add terms.tb --background de-en");
    for (query, word) in [
        ("boots", "Stiefeln"),
        ("rubber boots", "Gummistiefel"),
        ("poison", "Gift"),
        ("water", "gießen"),
    ] {
        assert_eq!(best(&scratch, query).as_deref(), Some(word), "{query}");
    }
    scratch.write("words", DING);
    assert_mentions(scratch.refuse("add terms.tb --background words"), &["words", "--languages"]);
    scratch.run("add terms.tb --background words --languages de,en");
}

#[test]
fn freedicts_translations_count_and_its_definitions_do_not() {
    let scratch = harvested();
    let entries = [
        "hose /həʊz/ <n>\n1. Schlauch <masc>, Rohr\nTisch\n2. Strumpf\n",
        "layer /leɪə/\n[comp.] Ebene\n",
    ];
    let digits: Vec<char> =
        ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).collect();
    let number = |n: usize| String::from_iter([digits[n / 64], digits[n % 64]]);
    let [first, second] = entries.map(|entry| number(entry.len()));
    scratch.write("freedict-eng-deu.dict", entries.concat());
    scratch
        .write("freedict-eng-deu.index", format!("hose\tA\t{first}\nlayer\t{first}\t{second}\n"));
    scratch.run("add terms.tb --background freedict-eng-deu.dict");
    let expander = Expander::new(scratch.snapshot().pair("en", "de").unwrap());
    let hose = expander.expand("hose").unwrap().spans.remove(0).alternatives;
    assert!(
        hose.iter().any(|one| one.text == "Schlauch") && hose.iter().all(|one| one.text != "Tisch")
    );
    assert_eq!(best(&scratch, "layers").as_deref(), Some("Ebene"));

    scratch.write("freedict-eng-deu.index", "hose\tA\t////\n");
    assert_mentions(
        scratch.refuse("add terms.tb --background freedict-eng-deu.dict"),
        &["index", "line 1"],
    );
}

#[test]
fn a_memorys_sentences_teach_their_words() {
    let scratch = harvested();
    let messages = [
        ("Delete the current _layer now", "Jetzt aktuelle _Ebene löschen"),
        ("Move one layer further up", "Eine Ebene weiter hinauf verschieben"),
        ("Delete the current page now", "Jetzt aktuelle Seite löschen"),
    ];
    let entries = messages.map(|(en, de)| format!("msgid \"{en}\"\nmsgstr \"{de}\"\n\n")).concat();
    scratch.write("de.po", format!("msgid \"\"\nmsgstr \"Language: de\\n\"\n\n{entries}"));
    scratch.run("add terms.tb --background de.po");
    assert_eq!(best(&scratch, "layers").as_deref(), Some("Ebene"));
}

#[test]
fn background_is_never_offered_or_exported_and_lasts_until_it_is_removed() {
    let scratch = harvested();
    scratch.write("pairs.csv", "en,de\nboot,Stiefel\n");
    scratch.run("add terms.tb --background pairs.csv");
    assert!(approved(&scratch.snapshot().pair("en", "de").unwrap(), "boot").is_empty());
    assert_eq!(scratch.run("export terms.tb - --format jsonl --candidates"), "");
    assert_mentions(scratch.run("info terms.tb"), &["background", "pairs.csv"]);

    scratch.run("compact terms.tb");
    assert!(
        Writer::options().compact_concurrently(&Index::open(scratch.index()).unwrap()).unwrap()
    );
    for model in [Toy::new().model(), Model::none()] {
        Writer::options().rebuild(scratch.index(), model).unwrap().commit().unwrap();
    }
    assert_eq!(best(&scratch, "boots").as_deref(), Some("Stiefeln"));
    scratch.assert_sound();

    assert_mentions(
        scratch.refuse("remove terms.tb --background other.csv"),
        &["other.csv", "pairs.csv"],
    );
    scratch.run("remove terms.tb --background pairs.csv");
    assert_eq!(best(&scratch, "boots"), None);
    assert!(scratch.list("terms.tb").iter().all(|name| !name.ends_with(".background")));
}

#[test]
fn a_repair_keeps_whole_background_and_names_what_is_lost() {
    let scratch = harvested();
    scratch.write("de-en", DING);
    scratch.run("add terms.tb --background de-en");
    let damage = |ending: &str| {
        let name =
            scratch.list("terms.tb").into_iter().find(|name| name.ends_with(ending)).unwrap();
        let mut bytes = fs::read(scratch.index().join(&name)).unwrap();
        bytes[3] ^= 1;
        fs::write(scratch.index().join(name), bytes).unwrap();
        Writer::options().repair(scratch.index()).unwrap().losses().to_vec()
    };
    assert_eq!(damage(".terms"), [""; 0]);
    assert_eq!(best(&scratch, "poison").as_deref(), Some("Gift"));
    assert_mentions(&damage(".background")[0], &["de-en", "add it again"]);
    scratch.assert_sound();
}
