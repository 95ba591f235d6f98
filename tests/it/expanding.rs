//! What a query is expanded to, and how a host reins that in.

use serde_json::Value;
use termbridge::{Basis, ExpandOptions, Expander, Expansion, Index, Model, Pair, Writer};

use crate::support::*;

/// As in `span: best next`, with the spans apart by `|`.
fn outline(expansion: &Expansion) -> String {
    let span = |span: &termbridge::Span| {
        let texts: Vec<&str> = span.alternatives.iter().map(|one| one.text.as_str()).collect();
        format!("{}: {}", span.text, texts.join(" "))
    };
    expansion.spans.iter().map(span).collect::<Vec<_>>().join(" | ")
}

fn expand(pair: &Pair, options: ExpandOptions, query: &str) -> String {
    outline(&Expander::new(pair.clone()).options(options).expand(query).unwrap())
}

fn shop(scratch: &Scratch) -> Pair {
    let pairs = [
        ("count", "Anzahl"),
        ("files", "Dateien"),
        ("t", "Tonne"),
        ("c", "Kohlenstoff"),
        ("apple", "Apfel"),
        ("black", "schwarz"),
        ("mattress", "Matratze"),
        ("keyboard", "Tastatur"),
    ];
    scratch
        .glossary(pairs.map(|(en, de)| concept([("en", en), ("de", de)])))
        .pair("en", "de")
        .unwrap()
}

/// A host that has the first thirty of the toy encoder's words.
fn harvested(scratch: &Scratch, toy: &Toy, more: impl FnOnce(&mut Writer)) -> Pair {
    let snapshot = scratch.build(toy.model(), |writer| {
        writer.set_vocabulary("", "fr", (0..30).map(|n| (Toy::phrase("fr", &[n]), 0.1))).unwrap();
        more(writer);
    });
    toy.take_count();
    snapshot.pair("en", "fr").unwrap()
}

#[test]
fn a_word_with_a_short_part_is_one_unit() {
    let pair = shop(&Scratch::new());
    for unit in ["t-shirt", "usb-c", "T‑Shirt", "vitamin-c", "x-ray"] {
        assert_eq!(expand(&pair, ExpandOptions::default(), unit), format!("{unit}: {unit}"));
    }
    assert_eq!(expand(&pair, ExpandOptions::default(), "3d"), "3d: 3d 3 d");
}

#[test]
fn placeholders_and_markup_pass_through() {
    let pair = shop(&Scratch::new());
    for kept in ["{count}", "%s", "%c", "<b>", "</t>", "{{ count }}", "%(count)d", "${count}"] {
        let found = expand(&pair, ExpandOptions::default(), &format!("{kept} files"));
        assert_eq!(found, format!("{kept}: {kept} | files: Dateien files"));
    }
}

#[test]
fn a_typo_for_a_stored_word_is_mended_before_it_is_translated() {
    let expander = Expander::new(shop(&Scratch::new()));
    for (typed, meant, translation) in
        [("matress", "mattress", "Matratze"), ("keybaord", "keyboard", "Tastatur")]
    {
        let span = expander.expand(typed).unwrap().spans.remove(0);
        let found: Vec<_> = span.alternatives.iter().map(|one| (&*one.text, one.basis)).collect();
        let expected =
            [(translation, Basis::Approved), (meant, Basis::Corrected), (typed, Basis::Original)];
        assert_eq!((&*span.text, &found[..]), (typed, &expected[..]));
    }
    assert_eq!(outline(&expander.expand("block").unwrap()), "block: block");
}

#[test]
fn names_are_kept_by_an_option_or_by_the_termbase() {
    let scratch = Scratch::new();
    let options = ExpandOptions::default().keep(["APPLE", "Black Diamond", " "]);
    assert_eq!(
        expand(&shop(&scratch), options, "apple black diamond black"),
        "apple: apple | black diamond: black diamond | black: schwarz black"
    );

    scratch
        .write("names.csv", "en,de,Do not translate\nBlack Diamond,,yes\nkeyboard,Tastatur,no\n");
    scratch.write("more.csv", "en;de;Translatable\nApple;Apfel;FALSE\n");
    scratch.run("add terms.tb names.csv more.csv");
    let pair = scratch.snapshot().pair("en", "de").unwrap();
    assert_eq!(
        expand(&pair, ExpandOptions::default(), "Apple black diamond keyboard apple"),
        "Apple: Apple | black diamond: black diamond | keyboard: Tastatur keyboard | apple: Apfel apple"
    );
}

#[test]
fn the_flags_bound_the_alternatives() {
    let scratch = Scratch::new();
    let hub = concept([("en", "hub"), ("fr", "moyeu"), ("fr", "noyau")]);
    scratch.build(Model::none(), |writer| {
        writer.add_concept(hub).unwrap();
        writer.add_terms("fr", ["anémomètre"]).unwrap();
    });
    let run = |flags: &str| {
        let line = format!("expand terms.tb --from en --to fr --format jsonl {flags}");
        let found: Value =
            succeeds(scratch.command(&line).arg("+anemometer hubs")).parse().unwrap();
        let alternatives = |span: &Value| span["alternatives"].as_array().unwrap().clone();
        let all = found["spans"].as_array().unwrap().iter().flat_map(alternatives);
        all.map(|one| one["text"].as_str().unwrap().to_owned()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(run(""), "anémomètre anemometer moyeu noyau hubs");
    assert_eq!(run("--max-alternatives 1"), "anémomètre moyeu");
    assert_eq!(run("--min-weight 1"), "anémomètre");
    assert_eq!(run("--approved-only"), "anemometer moyeu noyau hubs");
    assert_eq!(run("--keep hubs --keep Anemometer"), "anemometer hubs");
}

#[test]
fn stored_words_need_the_model_only_for_their_context() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let words = [1, 2].map(|n| Toy::phrase("en", &[n]));
    let pair = harvested(&scratch, &toy, |writer| writer.add_terms("en", &words).unwrap());
    let best = |pair: &Pair, options: ExpandOptions, query: &str| {
        let spans = Expander::new(pair.clone()).options(options).expand(query).unwrap().spans;
        let translation = spans[0].alternatives.iter().find(|one| one.basis != Basis::Original);
        translation.map_or(String::new(), |one| one.text.clone())
    };
    let (query, translation) = (format!("{} the {}", words[0], words[1]), Toy::phrase("fr", &[1]));
    assert_eq!(best(&pair, ExpandOptions::default().context(false), &query), translation);
    let unseen = Toy::phrase("en", &[3, 4]);
    best(&pair, ExpandOptions::default().approved_only(true), &unseen);
    assert_eq!(toy.take_count(), 0);
    assert_eq!(best(&pair, ExpandOptions::default(), &query), translation);
    assert!(toy.take_count() > 0);

    // The toy model is not on the disk, so the second cannot find it.
    for without in [Index::options().stored_terms_only(), Index::options()] {
        let pair = without.open(scratch.index()).unwrap().snapshot().pair("en", "fr").unwrap();
        assert_eq!(best(&pair, ExpandOptions::default(), &query), translation);
    }

    let (asked, askings) = std::sync::mpsc::channel();
    let offline = Index::options().find_model(move |_| {
        asked.send(()).unwrap();
        Err(termbridge::Error::new(termbridge::ErrorKind::Download, "no network"))
    });
    let expander =
        Expander::new(offline.open(scratch.index()).unwrap().snapshot().pair("en", "fr").unwrap());
    assert_eq!(expander.expand(&query).unwrap(), expander.expand(&query).unwrap());
    assert_eq!(askings.try_iter().count(), 1);
}

#[test]
fn a_rejected_word_of_the_host_is_no_alternative() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let [en, fr] = ["en", "fr"].map(|lang| Toy::phrase(lang, &[1]));
    let pair = harvested(&scratch, &toy, |writer| {
        writer.reject(term("en", &en), term("fr", &fr)).unwrap()
    });
    assert_eq!(expand(&pair, ExpandOptions::default().min_weight(0.2), &en), format!("{en}: {en}"));
}
