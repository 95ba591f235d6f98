//! Queries as visitors type them, where the outcome needs no model: codes, signs and languages.

use tantivy::query::QueryParser;
use tantivy::tokenizer::Language;
use termbridge::tantivy_0_27::{Harvest, Parser};
use termbridge::{ExpandOptions, Expander, Model, Snapshot};

use crate::support::*;

const GLOSSARY: [[&str; 3]; 9] = [
    ["jacket", "veste", "Jacke"],
    ["rain", "pluie", "Regen"],
    ["hood", "capuche", "Kapuze"],
    ["bread", "pain", "Brot"],
    ["mattress", "matelas", "Matratze"],
    ["sleeping bag", "sac de couchage", "Schlafsack"],
    ["shoes", "chaussures", "Schuhe"],
    ["women", "femmes", "Damen"],
    ["pain", "douleur", "Schmerz"],
];

/// A German host, and an index of its words and the glossary.
struct Shop {
    host: Host,
    snapshot: Snapshot,
}

impl Shop {
    fn of(documents: &[&str]) -> Shop {
        let steps = tantivy::tokenizer::TextAnalyzer::builder(
            tantivy::tokenizer::SimpleTokenizer::default(),
        )
        .filter(tantivy::tokenizer::LowerCaser)
        .filter(tantivy::tokenizer::Stemmer::new(Language::German));
        Shop::on(Host::new(steps.build(), true, documents))
    }

    fn on(host: Host) -> Shop {
        let snapshot = Scratch::new().build(Model::none(), |writer| {
            for [en, fr, de] in GLOSSARY {
                writer.add_concept(concept([("en", en), ("fr", fr), ("de", de)])).unwrap();
            }
            Harvest::new("de", vec![host.body]).run(&host.searcher(), writer).unwrap();
        });
        Shop { host, snapshot }
    }

    fn parser(&self, from: &str) -> Parser {
        self.host.parser(self.snapshot.pair(from, "de").unwrap())
    }

    fn search(&self, query: &str) -> Vec<String> {
        self.host.search(&self.parser("en"), query)
    }

    /// Asserts that these documents come before all others, in any order.
    #[track_caller]
    fn assert_first(&self, query: &str, expected: &[&str]) {
        let found = self.search(query);
        let first = &found[..expected.len().min(found.len())];
        assert!(
            expected.iter().all(|text| first.iter().any(|own| own == text)),
            "{query}: {found:?}"
        );
    }
}

#[test]
fn each_spelling_of_a_code_finds_the_others() {
    let spellings = ["wh1000xm4", "WH-1000XM4", "wh 1000 xm4"];
    let shop = Shop::of(&[&["WH-1000XM5", "WH 1000 XM5", "Kopfhörer"][..], &spellings].concat());
    spellings.iter().for_each(|query| shop.assert_first(query, &spellings));
}

#[test]
fn a_quantity_is_found_in_any_spelling_above_other_sizes() {
    let shop = Shop::of(&[
        "SSD 2 TB",
        "SSD 1 TB",
        "Öl 750 ml",
        "Öl 500ml",
        "TV 55 Zoll",
        "TV 65 Zoll",
        "TV 65\"",
        "Saft 1 l",
        "Saft 1,5 l",
        "Matratze 200 x 200",
        "Matratze 180 x 200 cm",
        "Matratze 180×200",
    ]);
    shop.assert_first("1tb ssd", &["SSD 1 TB"]);
    shop.assert_first("500 ml", &["Öl 500ml"]);
    shop.assert_first("65 inch", &["TV 65 Zoll", "TV 65\""]);
    shop.assert_first("1.5 l", &["Saft 1,5 l"]);
    for query in ["mattress 180x200", "mattress 180 x 200", "mattress 180×200"] {
        shop.assert_first(query, &["Matratze 180 x 200 cm", "Matratze 180×200"]);
    }
}

#[test]
fn a_minus_before_a_number_is_no_exclusion() {
    let shop = Shop::of(&["Schlafsack -5 °C", "Schlafsack bis -15 °C"]);
    assert_eq!(shop.search("sleeping bag -15"), ["Schlafsack bis -15 °C", "Schlafsack -5 °C"]);
}

#[test]
fn an_exclusion_spares_what_is_free_of_the_thing() {
    let shop =
        Shop::of(&["Brot mit Gluten", "Brot glutenfrei", "Brot ohne Gluten", "Brot, Gluten-frei"]);
    assert_eq!(shop.search("bread -gluten").len(), 3);
    assert!(!shop.search("bread -gluten").contains(&"Brot mit Gluten".to_owned()));
    assert_eq!(shop.search("gluten-free bread").last().unwrap(), "Brot mit Gluten");
}

#[test]
fn an_exclusion_takes_sure_translations_and_their_compounds() {
    let shop =
        Shop::of(&["Jacke mit Kapuze", "Jacke", "Damenschuhe", "Schuhe für Damen", "Herrenschuhe"]);
    assert_eq!(shop.search("jacket -hood"), ["Jacke"]);
    assert_eq!(shop.search("shoes -women"), ["Herrenschuhe"]);
}

#[test]
fn what_has_a_negated_thing_ranks_below() {
    let shop = Shop::of(&["Jacke mit Kapuze", "Warme, rote Jacke aus Wolle", "Jacke ohne Kapuze"]);
    for query in ["jacket without hood", "JACKET WITHOUT A HOOD"] {
        assert_eq!(
            shop.search(query),
            ["Jacke ohne Kapuze", "Warme, rote Jacke aus Wolle", "Jacke mit Kapuze"]
        );
    }
}

#[test]
fn an_analyser_that_drops_stop_words_cannot_tell_an_absence() {
    let shop = Shop::on(Host::of(Language::German, &["Jacke mit Kapuze", "Rote Jacke aus Wolle"]));
    assert_eq!(shop.search("jacket -hood"), ["Rote Jacke aus Wolle"]);
    assert_eq!(shop.search("jacket without hood"), ["Rote Jacke aus Wolle", "Jacke mit Kapuze"]);
}

#[test]
fn umlauts_may_be_spelt_out_or_left_off() {
    let shop = Shop::of(&["Kühlschrank", "Schrank"]);
    ["kuehlschrank", "kuhlschrank"]
        .iter()
        .for_each(|query| shop.assert_first(query, &["Kühlschrank"]));
}

#[test]
fn auto_reads_a_query_as_its_own_tag_would_and_in_doubt_both_ways() {
    let shop = Shop::of(&["Jacke für Regen", "Jacke mit Kapuze", "Brot", "Schmerz", "Schlafsack"]);
    let auto = shop.parser("auto");
    for (lang, query) in [
        ("en", "rain jacket"),
        ("fr", "veste de pluie"),
        ("fr", "sac de couchage"),
        ("de", "Jacke mit Kapuze"),
    ] {
        let own = shop.host.search(&shop.parser(lang), query);
        assert!(!own.is_empty());
        assert_eq!(shop.host.search(&auto, query), own, "{query}");
    }
    let mut both = shop.host.search(&auto, "pain");
    both.sort();
    assert_eq!(both, ["Brot", "Schmerz"]);
    let required = Expander::new(shop.snapshot.pair("auto", "de").unwrap())
        .expand("+hat wool")
        .unwrap()
        .required;
    assert_eq!(required.len(), 1);
    assert_mentions(
        shop.snapshot.pair("auto", "de").unwrap().lookup("pain").unwrap_err(),
        &["name the language"],
    );
}

#[test]
fn signs_inside_an_excluded_group_mean_what_they_do_in_tantivy() {
    let shop = Shop::of(&["Jacke Regen Kapuze", "Jacke Regen", "Jacke Kapuze", "Jacke"]);
    let own = QueryParser::for_index(&shop.host.index, vec![shop.host.body]);
    let several =
        shop.parser("en").also(vec![shop.host.body], shop.snapshot.pair("en", "fr").unwrap());
    for group in
        ["+rain +hood", "+rain hood", "rain -hood", "+(rain hood) +jacket", "+rain +jacket -hood"]
    {
        let german =
            group.replace("rain", "Regen").replace("hood", "Kapuze").replace("jacket", "Jacke");
        let mut expected = shop.host.run(&*own.parse_query(&format!("Jacke -({german})")).unwrap());
        expected.sort();
        for parser in [&shop.parser("en"), &several] {
            let mut found = shop.host.search(parser, &format!("jacket -({group})"));
            found.sort();
            assert_eq!(found, expected, "{group}");
        }
    }
}

#[test]
fn a_rejection_takes_every_form_and_never_lifts_a_requirement() {
    let host = Host::of(Language::German, &["Gifte im Brot", "Gift", "Brot"]);
    let snapshot = Scratch::new().build(Model::none(), |writer| {
        writer.add_concept(concept([("en", "bread"), ("de", "Brot")])).unwrap();
        writer.reject(term("en", "gift"), term("de", "Gift")).unwrap();
        Harvest::new("de", vec![host.body]).run(&host.searcher(), writer).unwrap();
    });
    let shop = Shop { host, snapshot };
    assert!(shop.search("gift").is_empty() && shop.search("+gift bread").is_empty());
    assert_eq!(shop.search("bread -(+gift +bread)").len(), 2);
}

#[test]
fn no_word_of_a_long_query_is_dropped_in_silence() {
    let shop = Shop::of(&["Brot", "Jacke"]);
    let long = |count| format!("{} bread", numbered('w', 0..count).join(" "));
    assert_eq!(shop.search(&long(40)), ["Brot"]);
    let expander = Expander::new(shop.snapshot.pair("en", "de").unwrap());
    assert_eq!(expander.expand(&long(65)).unwrap().ignored, ["w64", "bread"]);
}

#[test]
fn an_unfinished_word_is_completed_from_the_termbase_and_the_host() {
    let shop = Shop::of(&["Matratze", "Bosch Säge", "Brot"]);
    let parser = shop.parser("en").options(ExpandOptions::default().prefix(true));
    assert_eq!(shop.host.search(&parser, "mattr")[0], "Matratze");
    assert_eq!(shop.host.search(&parser, "bos"), ["Bosch Säge"]);
    assert!(!shop.host.search(&parser, "ma ").contains(&"Matratze".to_owned()));
}
