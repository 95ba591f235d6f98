//! Glossaries and memories as people publish them.

use rust_xlsxwriter::{Format, Workbook};
use termbridge::corpus::Miner;
use termbridge::{Basis, Expander, Input, Model};

use crate::support::*;

#[track_caller]
fn lines(name: &str, bytes: impl AsRef<[u8]>, with: fn(Input) -> Input) -> Vec<String> {
    outline(&read(name, bytes, with).unwrap())
}

#[track_caller]
fn table(text: &str) -> Vec<String> {
    lines("a.csv", text, |input| input)
}

fn in_english_and_french(input: Input) -> Input {
    input.languages(["en", "fr"])
}

#[test]
fn languages_may_be_named_in_any_language_or_inside_words() {
    for (header, expected) in [
        ("Français;Anglais", "fr a, en b"),
        ("Magyar;Angol", "hu a, en b"),
        ("영어;한국어", "en a, ko b"),
        ("Английский;Немецкий", "en a, de b"),
        ("英语;德语", "en a, de b"),
        ("Engelsk;Tysk", "en a, de b"),
        ("English_word;Swahili_word", "en a, sw b"),
        ("EnglishTerm;FrenchGloss", "en a, fr b"),
        ("Terme anglais;Équivalent français", "en a, fr b"),
    ] {
        assert_eq!(table(&format!("{header}\na;b\n")), [expected], "{header}");
    }
    assert_eq!(
        table("en,German gender,German\nhub,f,Nabe\n"),
        ["en hub, de Nabe / German gender@de=f"]
    );
}

#[test]
fn an_unknown_header_does_not_become_a_term() {
    for header in
        ["Word,Meaning", "Begriff,Übersetzung", "col1,col2", "Ours,Customer", "English,Autre"]
    {
        let text = format!("{header}\nhub,moyeu\nyaw,lacet\n");
        assert_eq!(
            lines("a.csv", text, in_english_and_french),
            ["en hub, fr moyeu", "en yaw, fr lacet"],
            "{header}"
        );
    }
    for first in ["Africa,Afrique", "German shepherd,berger allemand", "blade,pale"] {
        assert_eq!(
            lines("a.csv", format!("{first}\nhub,moyeu\n"), in_english_and_french).len(),
            2,
            "{first}"
        );
    }
    assert_eq!(
        lines("a.csv", "x,y\nhub,moyeu\n", |input| in_english_and_french(input).header(true)).len(),
        1
    );
    assert_eq!(
        lines("a.csv", "word,mot\nhub,moyeu\n", |input| in_english_and_french(input).header(false))
            .len(),
        2
    );
}

#[test]
fn a_status_before_the_terms_is_applied_and_the_reading_is_reported() {
    for (text, expected) in [
        ("Status,en,fr\ndeprecated,hub,moyeu\n", "en hub, fr moyeu!deprecated"),
        ("Forbidden,id,en,fr\nyes,1,hub,moyeu\n", "1: en hub, fr moyeu!forbidden"),
        ("Status,en,fr\nRejected,hub,moyeu\n", "en hub, fr moyeu!forbidden [Status=Rejected]"),
        (
            "status,en,status,fr\npreferred,hub,admitted,moyeu\n",
            "en hub!preferred, fr moyeu!admitted",
        ),
        ("status:en,en,fr\npreferred,hub,moyeu\n", "en hub!preferred, fr moyeu"),
    ] {
        assert_eq!(table(text), [expected]);
    }
    let scratch = Scratch::new();
    scratch.write("a.csv", "Statut,Anglais,Français,Auteur\nadmis,hub,moyeu,x\n");
    let columns = r#"columns: "Statut" as the status of "Français", "Anglais" as en terms, "Français" as fr terms, "Auteur" as a field"#;
    assert_mentions(scratch.report("build terms.tb a.csv --model none"), &[columns]);
}

#[test]
fn columns_of_yes_and_no_are_fields_and_a_term_may_be_marked_as_not_translated() {
    let text = "Term,Case sensitive,Translatable,Traduction\nhub,no,yes,moyeu\nAcme,yes,no,\n";
    assert_eq!(
        lines("a.csv", text, in_english_and_french),
        [
            "en hub, fr moyeu / Case sensitive=no / Translatable=yes",
            "en Acme / Case sensitive=yes / Translatable=no"
        ]
    );
    let scratch = Scratch::with_table("en,fr,Translatable\nhub,moyeu,TRUE\nAcme,,FALSE\n");
    assert_eq!([scratch.french("Acme"), scratch.french("hub")], [["Acme"], ["moyeu"]]);
    let expansion =
        Expander::new(scratch.snapshot().pair("en", "fr").unwrap()).expand("Acme").unwrap();
    let alternatives = &expansion.spans[0].alternatives;
    assert!(!alternatives.is_empty());
    assert!(alternatives.iter().all(|one| one.text == "Acme" && one.basis != Basis::Suggested));
    assert_eq!(
        scratch.run("export terms.tb - --format mt --languages en,fr"),
        "hub\tmoyeu\nAcme\tAcme\n"
    );
}

#[test]
fn a_pair_may_be_followed_by_its_languages() {
    for text in ["hub,Nabe,EN,DE\n", "My terms\nhub,Nabe,EN,DE\n", "EN,DE,hub,Nabe\n"] {
        assert_eq!(table(text), ["en hub, de Nabe"]);
    }
    assert_eq!(
        table("hub,Nabe,EN,DE\nmoyeu,hub,fr,en-GB\n"),
        ["en hub, de Nabe", "fr moyeu, en-GB hub"]
    );
}

#[test]
fn a_bar_parts_terms_unless_it_is_kept() {
    let text = "en,fr,status\nhub | boss,moyeu|noyau,admitted\n|x|,a\\|b,\n";
    assert_eq!(
        table(text),
        ["en hub, en boss, fr moyeu!admitted, fr noyau!admitted", "en |x|, fr a|b"]
    );
    assert_eq!(
        lines("a.csv", "en,fr\na|b,c\n", |input| input.split_cells(false)),
        ["en a|b, fr c"]
    );

    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "a|b"), ("fr", "c\\|d")])]);
    for name in EXPORTS {
        scratch.run(&format!("export terms.tb {name}"));
        let again = read(name, std::fs::read(scratch.path(name)).unwrap(), |input| input).unwrap();
        assert_eq!(
            Vec::from_iter(again[0].terms().iter().map(|term| term.text())),
            ["a|b", "c\\|d"],
            "{name}"
        );
    }
}

#[test]
fn merged_cells_and_a_header_of_two_rows_read_as_the_flat_table() {
    let flat = table(
        "id,en,definition:en,fr,status\n1,hub,Centre,moyeu,preferred\n1,hub,Centre,noyau,admitted\n",
    );
    let flat = [flat[0].replace("definition:en", "definition")];
    let rows = "1,hub,Centre,moyeu,preferred\n1,hub,Centre,noyau,admitted\n";
    assert_eq!(table(&format!("id,English,,French,\n,Term,definition,Term,Status\n{rows}")), flat);

    let (mut workbook, plain) = (Workbook::new(), Format::new());
    let sheet = workbook.add_worksheet();
    for ([top, left, bottom, right], text) in [
        ([0, 0, 0, 4], "Wind terms"),
        ([1, 0, 2, 0], "id"),
        ([1, 1, 1, 2], "English"),
        ([1, 3, 1, 4], "French"),
        ([3, 0, 4, 0], "1"),
        ([3, 1, 4, 1], "hub"),
        ([3, 2, 4, 2], "Centre"),
    ] {
        sheet.merge_range(top, left as u16, bottom, right as u16, text, &plain).unwrap();
    }
    sheet.write_row(2, 1, ["Term", "definition", "Term", "Status"]).unwrap();
    sheet
        .write_row(3, 3, ["moyeu", "preferred"])
        .unwrap()
        .write_row(4, 3, ["noyau", "admitted"])
        .unwrap();
    assert_eq!(lines("a.xlsx", workbook.save_to_buffer().unwrap(), |input| input), flat);
}

#[test]
fn a_markdown_table_is_a_glossary() {
    let text = "# Terms\n\nSome words.\n\n| English | French |\n|:--|--:|\n| **hub** | `moyeu` |\n\nMore.\n\na | b\n-|-\n1 | 2\n";
    for name in ["a.md", "a.txt"] {
        assert_eq!(lines(name, text, |input| input), ["en hub, fr moyeu"]);
    }
}

#[test]
fn other_tools_marks_of_what_is_not_approved_are_honoured() {
    let xliff = |attributes: &str, inside: &str| {
        let unit = format!(
            "<trans-unit id='1' {attributes}><source>hub</source><target>moyeu</target>{inside}</trans-unit>"
        );
        let text = format!(
            "<xliff xmlns:sdl='s'><file source-language='en' target-language='fr'>{unit}</file></xliff>"
        );
        lines("a.sdlxliff", text, |input| input).remove(0)
    };
    let trados = |level| {
        xliff("", &format!("<sdl:seg-defs><sdl:seg id='1' conf='{level}'/></sdl:seg-defs>"))
    };
    for level in ["Draft", "RejectedTranslation", "RejectedSignOff"] {
        assert_eq!(trados(level), "1: en hub / draft translation@fr=moyeu");
    }
    assert_eq!(trados("ApprovedSignOff"), "1: en hub, fr moyeu");
    assert_eq!(
        xliff("weblate-flags='terminology, forbidden'", ""),
        "1: en hub, fr moyeu!forbidden"
    );

    let tbx = "<martif><termEntry weblate-flags='forbidden'><langSet xml:lang='en'><tig><term>hub</term></tig></langSet>\
        <langSet xml:lang='fr'><tig><term>moyeu</term></tig></langSet></termEntry></martif>";
    assert_eq!(lines("a.tbx", tbx, |input| input), ["en hub, fr moyeu!forbidden"]);
    let turtle = "<http://a/1> <http://www.w3.org/2004/02/skos/core#prefLabel> 'hub'@en ; <http://www.w3.org/2002/07/owl#deprecated> true .";
    assert_mentions(&lines("a.ttl", turtle, |input| input)[0], &["en hub!deprecated"]);
}

fn compiled(messages: &[[&str; 2]], word: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let count = messages.len() as u32;
    let (mut words, mut strings) =
        (vec![0x950412de, 0, count, 28, 28 + 8 * count, 0, 0], Vec::new());
    for text in (0..2).flat_map(|side| messages.iter().map(move |message| message[side])) {
        words.extend([text.len() as u32, 28 + 16 * count + strings.len() as u32]);
        strings.extend(text.bytes().chain([0]));
    }
    words.into_iter().flat_map(word).chain(strings).collect()
}

#[test]
fn a_compiled_catalogue_is_read_and_one_with_no_language_takes_a_flag() {
    let messages = [["", "Language: fr\n"], ["menu\u{4}hub\0hubs", "moyeu\0moyeux"]];
    for word in [u32::to_le_bytes, u32::to_be_bytes] {
        let bytes = compiled(&messages, word);
        let expected = "en hub, fr moyeu / msgctxt=menu / msgid_plural=hubs / msgstr[1]=moyeux";
        assert_eq!(lines("a.mo", &bytes, |input| input), [expected]);
        assert_mentions(read("a.mo", &bytes[..50], |input| input).unwrap_err(), &["cut short"]);
    }
    let scratch = Scratch::new();
    scratch.write("a.mo", compiled(&[["die Nabe", "le moyeu"]], u32::to_le_bytes));
    assert_mentions(
        scratch.run("extract --lang de a.mo --languages de,fr --model none"),
        &["Nabe"],
    );
    assert_mentions(
        scratch.run("mine --from fr --to de a.mo --languages de,fr --model none --format tsv"),
        &["moyeu\tNabe"],
    );
}

#[test]
fn extraction_reads_one_language_of_a_workbook() {
    let scratch = Scratch::with_table("en,fr\nthe gearbox,le multiplicateur\n");
    scratch.run("export terms.tb a.xlsx");
    let found = scratch.run("extract --lang en a.xlsx --model none --format tsv");
    assert!(found.starts_with("gearbox\t") && found.lines().count() == 1, "{found}");
}

#[test]
fn a_format_that_is_not_read_is_refused_by_its_name() {
    for (name, format) in [
        ("a.yaml", "YAML"),
        ("a.yml", "YAML"),
        ("a.toml", "TOML"),
        ("a.docx", "DOCX"),
        ("a.sdltb", "SDLTB"),
    ] {
        assert_mentions(
            read(name, "- en: hub, fr: moyeu\n", in_english_and_french).unwrap_err(),
            &[format, "TBX", "CSV"],
        );
    }
}

#[test]
fn mining_sees_no_shortcut_or_placeholder_and_ranks_copies_last() {
    let scratch = Scratch::new();
    let memory = "Prin&ter\tImpri_mante\nthe {name} printer\tl'imprimante %1$s\nPrinter\tPrinter\n"
        .to_owned()
        + &"Firefox\tFirefox\n".repeat(9);
    let found = Miner::new(Model::none())
        .names(true)
        .mine("en", "fr", [scratch.write("a.tsv", memory)])
        .unwrap();
    let pairs =
        found.items.iter().map(|pair| format!("{} {}", pair.source, pair.target).to_lowercase());
    assert_eq!(Vec::from_iter(pairs), ["printer imprimante", "firefox firefox"]);
}

#[test]
fn navigation_that_every_page_repeats_is_no_term() {
    let scratch = Scratch::new();
    for topic in ["gearbox", "nacelle", "rotor", "tower"] {
        let page = format!(
            "<table><tr><td><a href=a>Prev</a><td><a href=b>Sitemap</a></table><h1>{topic}</h1><p>The {topic} is large."
        );
        scratch.write(&format!("site/{topic}.html"), page);
    }
    let found =
        scratch.run("extract --lang en site --model none --format tsv --names").to_lowercase();
    assert!(
        found.contains("nacelle") && !found.contains("prev") && !found.contains("sitemap"),
        "{found}"
    );
}

#[test]
fn a_gold_file_with_quotes_or_capitals_scores_as_the_clean_one() {
    let scratch = Scratch::with_table("en,fr\nhub,moyeu\nyaw,lacet\n");
    let eval = "eval terms.tb --from en --to fr gold.tsv --format tsv";
    let score = |gold: &str| {
        scratch.write("gold.tsv", gold);
        scratch.run(eval)
    };
    let clean = score("hub\tmoyeu\nyaw\tlacet\n");
    assert_eq!(score("\"hub\"\t\"moyeu\"\nYAW\tLacet\n"), clean);
    score("moyeu\thub\n");
    assert_mentions(scratch.report(eval), &["no answer of gold.tsv"]);
}

#[test]
fn a_languages_name_makes_no_terms_of_what_are_none() {
    assert_mentions(
        read("a.csv", "English,Other\nhub,x\n", |input| input).unwrap_err(),
        &["no header"],
    );
    assert_eq!(lines("a.csv", "Arabic,arabe\n", in_english_and_french), ["en Arabic, fr arabe"]);
    assert_eq!(
        lines("a.csv", "English,anglais\n", in_english_and_french),
        ["en English, fr anglais"]
    );
    assert_eq!(
        lines("a.csv", "Terme source,Terme cible\nHub,Moyeu\n", in_english_and_french),
        ["en Hub, fr Moyeu"]
    );
    for (text, expected) in [
        ("en,de,English meaning\nhub,Nabe,centre\n", "en hub, de Nabe / English meaning@en=centre"),
        ("en,,fr\nTerm,Meaning,Terme\nhub,centre,moyeu\n", "en hub, fr moyeu / Meaning@en=centre"),
        (
            "en,,fr\nPreferred,Forbidden,Preferred\nhub,boss,moyeu\n",
            "en hub!preferred, en boss!forbidden, fr moyeu!preferred",
        ),
        ("en,fr,Do not use\nP(A|B),noyau,✓\n", "en P(A|B), fr noyau!forbidden"),
    ] {
        assert_eq!(table(text), [expected]);
    }
}
