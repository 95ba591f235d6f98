//! Checking translations against a termbase.

use std::fs;
use std::ops::ControlFlow;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use calamine::Reader;
use serde_json::{Value, json};
use termbridge::{
    ErrorKind, Finding, FindingKind, Index, Input, Model, Snapshot, Stage, Verification,
};

use crate::support::*;

/// A concept is its terms between commas, such as `en hub, fr moyeu, fr bossage!forbidden`.
fn termbase(scratch: &Scratch, concepts: &[&str]) -> Snapshot {
    let read = |text: &str| {
        let (lang, rest) = text.split_once(' ').unwrap();
        match rest.split_once('!') {
            Some((text, status)) => term(lang, text).with_status(status.parse().unwrap()),
            None => term(lang, rest),
        }
    };
    let concept =
        |terms: &&str| terms.split(", ").map(read).fold(concept([]), |all, own| all.with_term(own));
    scratch.glossary(concepts.iter().map(concept))
}

fn wind() -> Scratch {
    let scratch = Scratch::new();
    termbase(
        &scratch,
        &[
            "en hub, fr moyeu, fr bossage!forbidden, fr noyau!deprecated, fr tourteau!deprecated",
            "en core, fr noyau",
            "en wind, fr vent",
            "en wind turbine, fr éolienne, fr aérogénérateur",
            "en turbine blade, fr aube de turbine",
            "en rotor blade, fr pale de rotor",
            "en bank, fr banque",
            "en bank, fr rive",
            "en IT, fr informatique",
            "en wind chime, de Windspiel",
        ],
    );
    scratch
}

/// As in `2 forbidden bossage → moyeu (bossages)`.
fn outline(report: &Verification) -> Vec<String> {
    let line = |Finding { segment, kind, term, expected, found, .. }: &Finding| {
        let found = found.as_ref().map_or(String::new(), |found| format!(" ({found})"));
        format!("{segment} {kind} {term} → {}{found}", expected.join("|"))
    };
    report.findings.iter().map(line).collect()
}

fn verify(scratch: &Scratch, segments: &[(&str, &str)]) -> Vec<String> {
    outline(&scratch.snapshot().verifier().verify("en", "fr", segments.iter().copied()).unwrap())
}

fn verify_file(
    scratch: &Scratch,
    name: &str,
    text: impl AsRef<[u8]>,
) -> termbridge::Result<Verification> {
    scratch.snapshot().verifier().verify_files([scratch.write(name, text)])
}

/// The exit code, the output and what is reported.
fn command(scratch: &Scratch, line: &str) -> (i32, String, String) {
    let done = scratch.command(line).output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (done.status.code().unwrap(), out, err)
}

#[test]
fn a_term_without_its_translation_is_missing() {
    let segments = [
        ("The hub turns.", "Le moyeu tourne."),
        ("Grease the hubs, then each hub.", "Graissez les axes, puis chaque axe."),
        ("Start here.", "Commencez ici."),
        ("By means of a hub", "Au moyen d'un axe"),
    ];
    assert_eq!(verify(&wind(), &segments), ["2 missing hub → moyeu", "4 missing hub → moyeu"]);
}

#[test]
fn forbidden_and_deprecated_terms_are_found_in_the_target() {
    let segments = [
        ("The hubs", "Les bossages"),
        ("The hub", "Le moyeu, ou bossage"),
        ("That part", "Ce bossage"),
        ("That part", "Ce tourteau"),
        ("The hub", "Le noyau"),
        // Another concept approves it.
        ("The core", "Le noyau"),
        ("The core of the hub", "Le noyau du moyeu"),
        ("That part", "Ce noyau"),
    ];
    assert_eq!(
        verify(&wind(), &segments),
        [
            "1 forbidden bossage → moyeu (bossages)",
            "2 forbidden bossage → moyeu (bossage)",
            "3 forbidden bossage → moyeu (bossage)",
            "4 deprecated tourteau → moyeu (tourteau)",
            "5 deprecated noyau → moyeu (noyau)",
        ]
    );
}

#[test]
fn a_forbidden_spelling_is_told_from_the_approved_one_and_from_a_longer_term() {
    let scratch = Scratch::new();
    termbase(
        &scratch,
        &[
            "en mail, fr e-mail, fr email!forbidden",
            "en web, fr Internet, fr internet!forbidden",
            "en tower, fr mât, fr tour!forbidden",
            "en control tower, fr tour de contrôle",
        ],
    );
    let segments = [
        ("Two mails on the web", "Deux e-mails sur Internet"),
        ("Two mails on the web", "Deux emails sur internet"),
        ("The control tower", "La tour de contrôle"),
        ("The control tower", "La tour principale de contrôle"),
    ];
    assert_eq!(
        verify(&scratch, &segments),
        ["2 forbidden email → e-mail (emails)", "2 forbidden internet → Internet (internet)"]
    );
}

#[test]
fn a_term_that_is_not_translated_must_stay() {
    let scratch = Scratch::with_table("en,fr,Do not translate\nWindows,,yes\nhub,moyeu,\n");
    let segments = [
        ("Start Windows.", "Démarrez Windows."),
        ("Start Windows.", "Démarrez Fenêtres."),
        ("Close the windows.", "Fermez les fenêtres."),
        ("Window menu", "Menu Fenêtre"),
    ];
    assert_eq!(verify(&scratch, &segments), ["2 translated Windows → Windows"]);
}

#[test]
fn inflection_and_compounds_raise_no_alarm() {
    for (lang, stored, right, wrong) in [
        ("fr", "pale de rotor", "les Pales du rotor", "le rotor de la pale"),
        ("fr", "nombre de pales", "le nombre maximal des pales", "le nombre. De pales"),
        ("fr", "page suivante", "la page active, précédente ou suivante", "la page d'après"),
        ("fr", "jeu", "les jeux", "les jours"),
        (
            "fr",
            "coupure des mots automatique",
            "la coupure automatique des mots",
            "la coupure des mots",
        ),
        ("fr", "vitrail", "les vitraux", "les vitres"),
        ("fr", "actif", "les cellules actives", "les actions"),
        ("fr", "générateur", "les générateurs", "la génération"),
        ("fr", "nitrate de sodium", "des nitrates de sodium", "du nitrite de sodium"),
        ("fr", "diabète de type 1", "les diabètes de type 1", "le diabète de type 2"),
        ("fr", "C++", "en C++", "en C#"),
        ("es", "luz roja", "las luces rojas", "las lunas rojas"),
        ("de", "Nabe", "der Rotornabendeckel", "der Knabe"),
        ("de", "E-Mail-Adresse", "E-Mail-Adressen", "Mail-Adresse"),
        ("de", "Rad", "die Zahnräder", "gerade"),
        ("de", "Rotorblatt", "Rotor- und Sägeblätter", "Rotor und Sägeblatt"),
        ("de", "Rotorblatt", "Rotornabe und -blätter", "das Blatt"),
        ("de", "Rotorblatt", "das Rotor-Blatt", "der Rotor"),
        ("de", "erneuerbare Energie", "mit erneuerbaren Energien", "mit grüner Energie"),
        ("nl", "wind turbine", "de windturbines", "de windmolens"),
        ("sv", "rotor", "rotorbladen", "motorbladen"),
        ("fi", "kenttä", "tekstikentässä", "kengässä"),
        ("fi", "kompleksiluku", "kompleksiluvun", "kokonaisluvun"),
        ("fi", "sarakkeen leveys", "sarakeleveys", "rivin leveys"),
        ("ru", "ветровая турбина", "лопасти ветровых турбин", "лопасти ветряка"),
        ("ru", "имя ячейки", "именем ячеек", "названием ячеек"),
        ("fr", "une pale", "d'une seule pale", "une lame"),
        ("pl", "turbina wiatrowa", "w turbinach wiatrowych", "w turbinach wodnych"),
        ("tr", "rüzgar türbini", "rüzgar türbinlerinde", "su türbinlerinde"),
        ("ar", "طاقة", "والطاقة", "والقوة"),
        ("ar", "خط أفقي", "مع الخط الأفقي", "مع الخط العمودي"),
        ("pl", "komunikat o błędzie", "komunikaty o błędach", "komunikaty o stanie"),
        ("ko", "풍력 터빈", "풍력터빈을 점검", "풍력 발전기를 점검"),
        ("ja", "削除する", "ファイルを削除します", "ファイルを消します"),
        ("ja", "ページスタイル", "ページのスタイルを選択", "ページの書式を選択"),
        ("zh", "风力发电机", "海上風力發電機维护", "海上风车维护"),
    ] {
        let scratch = Scratch::new();
        let snapshot = scratch.glossary([concept([("en", "widget"), (lang, stored)])]);
        let report = snapshot.verifier().verify(
            "en",
            lang,
            [("Two widgets", right), ("Two widgets", wrong)],
        );
        assert_eq!(outline(&report.unwrap()), [format!("2 missing widget → {stored}")], "{right}");
    }
}

#[test]
fn tags_placeholders_and_code_raise_no_alarm() {
    let right = [
        ("The rotor <b>blade</b>", "La pale<br/>de <i>rotor</i>"),
        ("The hub", "Le mo<u>y</u>eu"),
        ("&Hub", "Mo&yeu"),
        ("_Hub", "Mo_yeu"),
        ("Open {hub} and %(wind)s", "Ouvrir {hub} et %(wind)s"),
        ("Open %HUB or $(WIND)", "Ouvrir %HUB ou $(WIND)"),
        ("{hub, plural, one {# part}}", "{hub, plural, one {# pièce}}"),
        ("<a title='hub'>Help</a>", "<a title='bossage'>Aide</a>"),
        (
            "See https://example.org/hub or hub_size",
            "Voir https://example.org/fr/bossage ou hub_size",
        ),
        ("Rotor %s blade", "Rotor %s lame"),
    ];
    let scratch = wind();
    assert_eq!(verify(&scratch, &right), [""; 0]);
    let wrong = [("The rotor <b>blade</b>", "La <b>lame</b>"), ("H&ub {0}", "A&xe {moyeu}")];
    assert_eq!(
        verify(&scratch, &wrong),
        ["1 missing rotor blade → pale de rotor", "2 missing hub → moyeu"]
    );
}

#[test]
fn the_longest_term_wins_and_any_synonym_of_any_homonym_will_do() {
    let scratch = wind();
    scratch.update(Model::none(), |writer| writer.add_terms("en", ["hub cap", "hubs"]).unwrap());
    let segments = [
        ("A wind turbine", "Une éolienne"),
        ("A wind turbine", "Un moulin à vent"),
        ("The bank", "La rive"),
        ("The bank", "La banque"),
        ("The bank", "Le banc"),
        // The longer term has no French, and still is no wind.
        ("A wind chime", "Un carillon"),
        // Of two terms that overlap, the translation picks one.
        ("A wind turbine blade", "Une pale d'éolienne"),
        ("A wind turbine blade", "Une aile de moulin"),
        // An unpaired term hides none.
        ("The hub cap", "Le cache"),
        ("The hubs", "Les axes"),
        ("Is it on?", "Est-ce allumé ?"),
    ];
    assert_eq!(
        verify(&scratch, &segments),
        [
            "2 missing wind turbine → éolienne|aérogénérateur",
            "5 missing bank → banque|rive",
            "8 missing wind turbine → éolienne|aérogénérateur",
            "8 missing turbine blade → aube de turbine",
            "9 missing hub → moyeu",
            "10 missing hub → moyeu",
        ]
    );
    assert_eq!(verify(&scratch, &[("A wind turbine", "Un aérogénérateur")]), [""; 0]);
}

#[test]
fn a_derivation_or_a_name_is_not_the_term() {
    let scratch =
        Scratch::with_table("en,fr\npage number,numéro de page\nsetting,réglage\nlist,énumérer\n");
    let segments = [
        ("Page numbering", "Pagination"),
        ("Call PageNumber", "Appelez PageNumber"),
        ("A set", "Un ensemble"),
        ("Page numbers and settings are listed", "Voici les folios et les options"),
        ("The Pages number 40", "Il y en a 40"),
        ("pagenumber: an integer", "pagenumber : un entier"),
        ("See book.list.size", "Voir livre.liste.taille"),
    ];
    assert_eq!(
        verify(&scratch, &segments),
        ["4 missing page number → numéro de page", "4 missing setting → réglage"]
    );
}

#[test]
fn a_repeated_term_may_become_a_pronoun_but_not_another_term() {
    let source = "Remove the hub, and clean the hub.";
    let segments = [
        (source, "Retirez le moyeu et nettoyez-le."),
        (source, "Retirez le moyeu et nettoyez la pale de rotor."),
        (source, "Retirez le moyeu de l'éolienne et nettoyez le moyeu."),
    ];
    assert_eq!(verify(&wind(), &segments), ["2 missing hub → moyeu (pale de rotor)"]);

    // Words that only happen to be near each other do not make up for it.
    let source = "The rotor blade is bolted on, and so is every vane near the big rotor.";
    let segments = [
        (source, "L'aube de turbine est vissée, comme toute pale proche du grand rotor."),
        (
            source,
            "La pale du grand rotor est vissée, comme toute aube de turbine qui en est proche.",
        ),
    ];
    assert_eq!(
        verify(&wind(), &segments),
        ["1 missing rotor blade → pale de rotor (aube de turbine)"]
    );
}

#[test]
fn a_termbase_agrees_with_itself() {
    let pairs = [
        ("account: parent account", "compte : compte parent"),
        ("step by step (slowly!)", "pas à pas (lentement !) de la fin à la fin"),
        ("R&D", "R et D"),
        ("Save as", "Enregi&strer sous"),
        ("max. speed", "vit. max."),
        ("per cent", "%"),
        ("on", "sur"),
    ];
    let scratch = Scratch::new();
    let snapshot = scratch.glossary(pairs.map(|(en, fr)| concept([("en", en), ("fr", fr)])));
    let report = snapshot.verifier().verify("en", "fr", pairs).unwrap();
    assert_eq!((outline(&report), report.terms), (vec![], pairs.len()));
}

#[test]
fn decisions_count_as_they_do_in_a_lookup() {
    let scratch = Scratch::with_table("en,fr\nhub,moyeu|pivot\n");
    scratch.review("hub,pivot,reject,\nhub,bossage,forbid,\ntower,mât,accept,");
    let segments = [("The hub", "Le pivot"), ("The hub", "Le bossage"), ("The tower", "La tour")];
    assert_eq!(
        verify(&scratch, &segments),
        ["1 missing hub → moyeu", "2 forbidden bossage → moyeu (bossage)", "3 missing tower → mât"]
    );
}

#[test]
fn the_rarer_or_lesser_synonym_is_inconsistent_across_files() {
    let scratch = wind();
    scratch.write("a.tsv", "en\tfr\nA wind turbine\tUne éolienne\nThe bank\tLa rive\n");
    scratch.write("b.tsv", "en\tfr\nWind turbines\tLes aérogénérateurs\nOne wind turbine\tUn aérogénérateur\nA bank\tUne banque\n");
    let line = "verify terms.tb a.tsv b.tsv --format tsv";
    let finding = "a.tsv\t1\tinconsistent\twind turbine\taérogénérateur\téolienne\tA wind turbine\tUne éolienne\n";
    assert_eq!(command(&scratch, line).1, finding);
    assert_eq!(scratch.run("verify terms.tb a.tsv"), "");
    assert_eq!(scratch.run(&format!("{line} --ignore inconsistent")), "");

    termbase(&scratch, &["en wind turbine, fr aérogénérateur!admitted, fr éolienne!preferred"]);
    let files = ["a.tsv", "b.tsv"].map(|name| scratch.path(name));
    assert_eq!(
        outline(&scratch.snapshot().verifier().verify_files(files).unwrap()),
        [
            "1 inconsistent wind turbine → éolienne (aérogénérateurs)",
            "2 inconsistent wind turbine → éolienne (aérogénérateur)"
        ]
    );
}

#[test]
fn untranslated_segments_are_skipped_and_counted() {
    let segments =
        [("The hub", " "), ("The hub", "The hub"), ("The hub", "L'axe"), ("Wind", "Vent")];
    let report = wind().snapshot().verifier().verify("en", "fr", segments).unwrap();
    let finding = json!({
        "file": null, "segment": 3, "line": null, "id": null, "kind": "missing", "term": "hub",
        "expected": ["moyeu"], "found": null, "source": "The hub", "target": "L'axe",
    });
    assert_eq!(
        json!(report),
        json!({"segments": 4, "untranslated": 2, "terms": 2, "findings": [finding]})
    );
}

#[test]
fn every_format_gives_its_segments_in_order() {
    let long = "Lorem ipsum. ".repeat(200);
    let xliff = format!(
        "<xliff version='1.2'><file source-language='en-US' target-language='fr-FR'><body>
        <trans-unit id='a'><source>The <g id='1'>hub</g></source><target>Le<x id='2'/>mo<g id='1'>y</g>eu<ph>&lt;br></ph>seul</target>
          <alt-trans><target>Le bossage</target></alt-trans></trans-unit>
        <trans-unit id='b' translate='no'><source>The hub</source><target>The hub.</target></trans-unit>
        <trans-unit id='c'><source>{long}The hub</source><target state='needs-review-translation'>L'axe</target></trans-unit>
        </body></file></xliff>"
    );
    let xliff2 = "<xliff version='2.0' srcLang='en' trgLang='fr'><file><unit id='c'>
        <segment><source>The hub.</source><target>Le <pc id='1'>moyeu</pc>.</target></segment><ignorable><source> </source></ignorable>
        <segment><source>The hub.</source></segment>
        <segment><source>The hub.</source><target>L'axe.</target></segment></unit></file></xliff>";
    let trados = "<xliff xmlns:sdl='s'><file source-language='en-GB' target-language='fr-CA'><body>
        <trans-unit id='x' translate='no'><source><x id='0'/></source></trans-unit>
        <trans-unit id='y'><source>A hub. A hub. A hub.</source>
        <seg-source><g id='1'><mrk mtype='seg' mid='a'>A hub.</mrk> <mrk mtype='seg' mid='b'>A hub.</mrk></g> <mrk mtype='seg' mid='c'>A hub.</mrk></seg-source>
        <target><g id='1'><mrk mtype='seg' mid='a'>Un <mrk mtype='x-sdl-deleted'>bossage</mrk><mrk mtype='x-sdl-added'>moyeu</mrk>.</mrk>
        <mrk mtype='seg' mid='b'/></g> <mrk mtype='seg' mid='c'>Un axe.</mrk></target>
        <sdl:seg-defs><sdl:seg id='c' conf='Draft'/></sdl:seg-defs></trans-unit></body></file></xliff>";
    let tmx = "<tmx><header srclang='en'/><body>
        <tu><tuv xml:lang='fr'><seg>Le <bpt i='1'>bossage</bpt>moyeu<ept i='1'/></seg></tuv><tuv xml:lang='en'><seg>The hub</seg></tuv></tu>
        <tu><tuv xml:lang='en'><seg>The hub</seg></tuv></tu>
        <tu tuid='c'><tuv lang='EN'><seg>The hub</seg></tuv><tuv lang='FR'><seg>L'axe</seg></tuv></tu></body></tmx>";
    let po = "msgid \"\"\nmsgstr \"Language: fr\\n\"\n\nmsgid \"The hub\"\nmsgstr \"Le \"\n\"moyeu\"\n\n\
        #~ msgid \"Old hub\"\n#~ msgstr \"Vieil axe\"\n\n#, fuzzy\nmsgid \"A hub\"\nmsgstr \"Un axe\"\n\n\
        msgctxt \"c\"\nmsgid \"%d hub\"\nmsgid_plural \"%d hubs\"\nmsgstr[0] \"%d moyeu\"\nmsgstr[1] \"%d axes\"\n";
    let tsv = "Manual\n\nFrench\tEnglish\n\"Le moyeu\tThe hub\n\tThe hub\n\nL'axe\tThe hub\n";
    let csv = "English;French;note\r\n\"The hub; it\nturns\";Le moyeu, lui;a\r\nThe hub;;\r\nThe hub;L'axe;b\r\n";
    let scratch = wind();
    for (name, bytes, line, id) in [
        ("a.xlf", xliff.into_bytes(), 5, Some("c")),
        ("b.xlf", xliff2.into(), 4, Some("c")),
        ("c.sdlxliff", trados.into(), 4, Some("c")),
        ("d.tmx", utf16(tmx), 4, Some("c")),
        ("e.po", po.into(), 15, Some("c")),
        ("f.tsv", tsv.into(), 7, None),
        ("g.csv", csv.into(), 5, None),
    ] {
        let input = Input::new(scratch.write(name, bytes));
        let input = if name == "f.tsv" { input.languages(["en", "fr"]) } else { input };
        let report = scratch.snapshot().verifier().verify_files([input]).unwrap();
        assert_eq!(outline(&report), ["3 missing hub → moyeu"], "{name}");
        let Finding { file, line: own_line, id: own_id, .. } = &report.findings[0];
        assert_eq!((*own_line, own_id.as_deref()), (Some(line), id), "{name}");
        assert!(file.as_ref().unwrap().ends_with(name));
        assert_eq!((report.segments, report.untranslated, report.terms), (3, 1, 2), "{name}");
    }
}

#[test]
fn a_table_needs_no_header_once_its_languages_are_given() {
    let scratch = wind();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let rows = [["No", "Ne"], ["The hub", "L'axe"], ["The hub", ""]];
    workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
    workbook.save(scratch.path("a.xlsx")).unwrap();
    scratch.write("b.tsv", "No\tNe\n\"The hub\"\t\"L'axe\"\r\n");
    scratch.write("c.csv", "Key,Target,Source\n1,Non,No\n2,L'axe,The hub\n");
    for name in ["a.xlsx", "b.tsv", "c.csv"] {
        let (_, out, err) =
            command(&scratch, &format!("verify terms.tb {name} --from en --to fr --format tsv"));
        assert_eq!(out, format!("{name}\t2\tmissing\thub\tmoyeu\t\tThe hub\tL'axe\n"), "{err}");
    }
}

#[test]
fn bad_input_is_named_with_its_line_and_what_to_do() {
    let scratch = wind();
    let tmx = "<tmx><body>\n<tu><tuv lang='en'><seg>hub</seg></tuv><tuv lang='fr'><seg>axe</seg></tuv>\
        <tuv lang='de'><seg>Nabe</seg></tuv></tu></body></tmx>";
    let xliff = "<xliff><file source-language='en' target-language='es'>\n\
        <trans-unit><source>hub</source><target>buje</target></trans-unit></file></xliff>";
    let long = format!("a\tb\n{}\tb\n", "a ".repeat(40_000));
    for (name, text, flags, parts) in [
        ("a.tsv", "hub\taxe\n", "", &["a.tsv", "--from and --to"][..]),
        ("a.tsv", "hub\taxe\nhub\n", "--from en --to fr", &["a.tsv", "line 2", "mend the row"]),
        ("a.tsv", "hub\taxe\tx\n", "--from en --to fr", &["line 1", "header"]),
        ("a.tsv", "en\tde\nhub\tNabe\n", "--from en --to fr", &["line 1", "no column for fr"]),
        ("a.tsv", "hub\taxe\n", "--from it --to fr", &["no terms in it", "de, en, fr"]),
        ("a.tsv", &long, "--from en --to fr", &["line 2", "64 KiB"]),
        ("a.tsv", "\n", "--from en --to fr", &["no segment"]),
        ("a.tmx", tmx, "", &["a.tmx", "line 2", "more than two", "--from and --to"]),
        ("a.tmx", tmx, "--from en --to es", &["no text in es"]),
        ("a.xlf", xliff, "", &["a.xlf", "no terms in es"]),
        ("a.xlf", xliff, "--from en --to fr", &["line 2", "in es, not in fr"]),
        ("a.xlf", &xliff[..90], "", &["a.xlf: line", "not well-formed"]),
        ("a.json", "{}", "", &["a.json", "XLIFF, TMX, PO"]),
    ] {
        scratch.write(name, text);
        assert_mentions(scratch.refuse(&format!("verify terms.tb {name} {flags}")), parts);
    }
    assert_mentions(
        advice(verify_file(&scratch, "a.tsv", b"en\tfr\nhub\t\xe9\n").unwrap_err()),
        &["line 2", "Encoding"],
    );
    assert_eq!(command(&scratch, "verify terms.tb a.tmx --from en --to fr").0, 3);
    assert_eq!(command(&scratch, "verify terms.tb a.tmx --from en").0, 2);
}

#[test]
fn the_command_prints_each_finding_and_exits_with_3() {
    let scratch = wind();
    scratch.write("right.tsv", "en\tfr\nThe hub\tLe moyeu\nThe hub\t\n");
    scratch.write("wrong.csv", "en,fr\n=hub,\"=axe\u{1b}\nseul\"\n");
    let summary = "Checked 1 term in 1 segment, and skipped 1 untranslated segment: 0 findings\n";
    assert_eq!(
        command(&scratch, "verify terms.tb right.tsv"),
        (0, String::new(), summary.to_owned())
    );

    let (code, out, _) = command(&scratch, "verify terms.tb right.tsv wrong.csv --format jsonl");
    let finding = json!({
        "file": "wrong.csv", "segment": 1, "line": 2, "id": null, "kind": "missing", "term": "hub",
        "expected": ["moyeu"], "found": null, "source": "=hub", "target": "=axe\u{1b}\nseul",
    });
    assert_eq!((code, out.parse::<Value>().unwrap()), (3, finding));
    let (code, table, _) = command(&scratch, "verify terms.tb wrong.csv");
    assert_eq!((code, table.lines().count()), (3, 2));
    assert_mentions(
        table,
        &["wrong.csv  1        2     missing  hub   moyeu     =axe\\u{1b}\\nseul"],
    );

    // The second time, each replaces its own earlier file.
    for name in ["out.xlsx", "out.csv", "out.xlsx", "out.csv"] {
        assert_eq!(command(&scratch, &format!("verify terms.tb wrong.csv --output {name}")).0, 3);
    }
    let mut workbook = calamine::open_workbook_auto(scratch.path("out.xlsx")).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    let cells: Vec<String> = sheet.rows().nth(1).unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(cells[..9], ["wrong.csv", "1", "2", "", "missing", "hub", "moyeu", "", "=hub"]);
    assert_mentions(fs::read_to_string(scratch.path("out.csv")).unwrap(), &[",'=hub,"]);

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status =
        scratch.command("verify terms.tb wrong.csv").stdout(writer).stderr(Stdio::null()).status();
    assert_eq!(status.unwrap().code(), Some(3));
}

#[test]
fn the_output_harms_no_other_file() {
    let scratch = wind();
    scratch.write("a.csv", "en,fr\nhub,axe\n");
    scratch.write("review.csv", "source,target,decision,comment\nhub,axe,,ask Ana\n");
    for (flags, why) in [
        ("--output a.csv", "one of the inputs"),
        ("--output terms.tb/out.tsv", "inside an index"),
        ("--output out.xlsx --format tsv", "no xlsx workbook"),
        ("--output review.csv", "comments"),
    ] {
        assert_mentions(scratch.refuse(&format!("verify terms.tb a.csv {flags}")), &[why]);
    }
}

#[test]
fn progress_is_reported_and_can_cancel() {
    let (scratch, seen) = (wind(), Arc::new(Mutex::new(Vec::new())));
    let (own, segments) = (seen.clone(), vec![("The hub", "L'axe"); 2500]);
    let verifier = scratch.snapshot().verifier().progress(move |progress| {
        own.lock().unwrap().push((progress.stage, progress.done, progress.total));
        ControlFlow::Continue(())
    });
    let report = verifier.verify("en", "fr", segments.clone()).unwrap();
    assert!(report.findings.iter().map(|finding| finding.segment).eq(1..=2500));
    assert_eq!(seen.lock().unwrap().last(), Some(&(Stage::Verify, 2500, Some(2500))));

    let stop = verifier.progress(|progress| {
        if progress.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(stop.verify("en", "fr", segments).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_model_says_what_the_translator_wrote_and_runs_only_for_findings() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let blade = concept([("en", "erotor eblade"), ("fr", "frotor fblade")]);
    let verifier =
        scratch.build(toy.model(), |writer| writer.add_concept(blade).unwrap()).verifier();
    let check = |verifier: &termbridge::Verifier, target| {
        outline(&verifier.verify("en", "fr", [("eclean erotor eblade etoday", target)]).unwrap())
    };
    toy.take_count();
    assert_eq!(check(&verifier, "fclean frotor fblade ftoday"), [""; 0]);
    let (wrong, finding) =
        ("fclean grotor gblade ftoday", "1 missing erotor eblade → frotor fblade");
    assert_eq!(check(&verifier.clone().use_model(false), wrong), [finding]);
    assert_eq!(check(&verifier.clone().ignore(FindingKind::Missing), wrong), [""; 0]);
    assert_eq!(toy.take_count(), 0);

    assert_eq!(check(&verifier, wrong), [format!("{finding} (grotor gblade)")]);
    assert_eq!(check(&verifier, "fclean ftoday"), [finding]);
    let stored_only = Index::options().stored_terms_only().open(scratch.index()).unwrap();
    assert_eq!(check(&stored_only.snapshot().verifier(), wrong), [finding]);
}

mod real_model {
    use super::*;
    use crate::real_model::MINILM;

    #[test]
    fn minilm_finds_what_the_translator_wrote() {
        let concepts = [["currency symbol", "symbole monétaire"], ["mistake", "faute"]];
        let scratch = Scratch::new();
        let snapshot = scratch.build(MINILM.clone(), |writer| {
            concepts.iter().for_each(|[en, fr]| {
                writer.add_concept(concept([("en", *en), ("fr", *fr)])).unwrap()
            });
        });
        let segments = [
            (
                "Choose a currency symbol for this cell.",
                "Choisissez un symbole de monnaie pour cette cellule.",
            ),
            (
                "The report has a mistake on its last page.",
                "Le rapport contient une erreur à sa dernière page.",
            ),
        ];
        assert_eq!(
            outline(&snapshot.verifier().verify("en", "fr", segments).unwrap()),
            [
                "1 missing currency symbol → symbole monétaire (symbole de monnaie)",
                "2 missing mistake → faute (erreur)"
            ]
        );
    }
}
