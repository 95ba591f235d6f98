//! What is a finding, and what raises no alarm.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use serde_json::json;
use termbridge::{ErrorKind, FindingKind, Index, Model, Stage};

use super::{outline, termbase, wind};
use crate::support::*;

fn verify(scratch: &Scratch, segments: &[(&str, &str)]) -> Vec<String> {
    outline(&scratch.snapshot().verifier().verify("en", "fr", segments.iter().copied()).unwrap())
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
        ("de", "Konto", "die Gegenkonten", "die Kontakte"),
        ("de", "Konto", "der Kontenplan", "die Kontrolle"),
        ("de", "Zahlung", "wird gezahlt", "die Anzahl"),
        ("fr", "message non lu", "les messages non lus", "les messages lus"),
        ("fr", "filtre", "le filtrage", "le fil"),
        ("es", "codificación", "codificando", "el código"),
        ("es", "codificador", "el videocodificador", "el descodificador"),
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
        json!({"segments": 4, "untranslated": 2, "waived": 0, "terms": 2, "accepted": 0, "lapsed": 0, "findings": [finding]})
    );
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

#[test]
fn the_model_guesses_only_for_the_first_findings_of_a_short_segment() {
    let (scratch, terms) = (Scratch::new(), ['e', 'f', 'g'].map(|own| numbered(own, 100..120)));
    let snapshot = scratch.build(Toy::new().model(), |writer| {
        for (en, fr) in terms[0].iter().zip(&terms[1]) {
            writer.add_concept(concept([("en", &**en), ("fr", &**fr)])).unwrap();
        }
    });
    let segment = (terms[0].join(", "), terms[2].join(", "));
    let long = (segment.0.clone(), format!("{}, ", segment.1).repeat(50));
    let report = snapshot.verifier().verify("en", "fr", [segment, long]).unwrap();
    let guesses = report.findings.iter().filter_map(|finding| finding.found.clone());
    assert_eq!((report.findings.len(), &Vec::from_iter(guesses)[..]), (40, &terms[2][..16]));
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
