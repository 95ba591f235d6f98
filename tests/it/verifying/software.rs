//! The messages of programs: their placeholders, their code and their short words.

use super::{command, outline};
use crate::support::*;

fn office() -> Scratch {
    Scratch::with_table(
        "en,de,Do not translate\ninvoice,Rechnung,\nfile,Datei,\ncount,Anzahl,\nother,Sonstiges,\n\
        product,Produkt,\nroom,Raum,\nguest,Gast,\nuser,Benutzer,\nlist,Liste,\nclass,Klasse,\n\
        folder,Ordner,\ndirectory,Verzeichnis,\nshelf,Regal,\nchild,Kind,\nindex,Register,\n\
        custom,benutzerdefiniert,\ndigital,digital,\nselection,Auswahl,\nimage,Bild,\nlayer,Ebene,\n\
        author,Autor,\ncustomer,Kunde / Kundin,\nwindow,Fenster,\nsettings,Einstellungen,\n\
        delete,löschen,\nGitHub,,yes\n",
    )
}

/// Checks each segment alone, and compares its findings with those beside it.
fn assert_findings(scratch: &Scratch, [from, to]: [&str; 2], cases: &[(&str, &str, &str)]) {
    let verifier = scratch.snapshot().verifier();
    for &(source, target, expected) in cases {
        let found = outline(&verifier.verify(from, to, [(source, target)]).unwrap());
        assert_eq!(found.join("; ").replace("1 ", ""), expected, "{source} / {target}");
    }
}

#[test]
fn a_placeholder_holds_no_term_and_hides_none() {
    let missing = "missing invoice → Rechnung";
    let files = "{count, plural, one {# file} other {# files}}";
    let sent = "{gender, select, female {She sent an invoice} other {They sent an invoice}}";
    let cases = [
        ("Open the %sinvoice%s", "%sBeleg%s öffnen", missing),
        ("Open the %sinvoice%s", "%sRechnung%s öffnen", ""),
        ("Done.\\ninvoice sent", "Fertig.\\nBeleg gesendet", missing),
        ("Done.\\ninvoice sent", "Fertig.\\nRechnung gesendet", ""),
        (files, "{count, plural, one {# Datei} other {# Dateien}}", ""),
        (files, "{count, plural, one {# Datei} other {# Akten}}", "missing file → Datei"),
        (sent, "{gender, select, female {Ihr Beleg} other {Die Rechnung}}", missing),
        (sent, "Die Rechnung ist gesendet", ""),
        ("To { -product-name } in $t(room)", "Zu { -product-name } in $t(room)", ""),
        ("For %#@guests@, %<PRIu64> and {{user}}", "Für %#@guests@, %<PRIu64> und {{user}}", ""),
        ("Set `user` or <code>user</code>", "`user` oder <code>user</code> setzen", ""),
        ("Gives a :class:`list`", "Gibt eine :class:`list`", ""),
    ];
    assert_findings(&office(), ["en", "de"], &cases);
}

#[test]
fn xliff_protects_text_and_has_text_inside_its_codes() {
    let unit = |source: &str, target: &str| {
        format!("<trans-unit><source>{source}</source><target>{target}</target></trans-unit>")
    };
    let units = [
        unit("As <mrk translate='no'>user</mrk>", "Als <mrk translate='no'>user</mrk>"),
        unit("As <mrk mtype='protected'>guest</mrk>", "Als <mrk mtype='protected'>guest</mrk>"),
        unit("See <ph>img alt=<sub>Invoice</sub></ph>", "Siehe <ph>file=<sub>Beleg</sub></ph>"),
    ];
    let xliff = format!(
        "<xliff><file source-language='en' target-language='de'>{}</file></xliff>",
        units.concat()
    );
    let scratch = office();
    let report = scratch.snapshot().verifier().verify_files([scratch.write("a.xlf", xliff)]);
    assert_eq!(outline(&report.unwrap()), ["3 missing invoice → Rechnung"]);
}

#[test]
fn a_source_has_a_term_in_its_inflections_and_not_in_other_words() {
    let cases = [
        ("Two shelves", "Zwei Bretter", "missing shelf → Regal"),
        ("Two children", "Zwei Knoten", "missing child → Kind"),
        ("Two indices", "Zwei Indizes", "missing index → Register"),
        ("Two digits", "Zwei Ziffern", ""),
        ("Selects it", "Markiert es", ""),
        ("Setting up", "Wird eingerichtet", ""),
        ("List the rest", "Den Rest zeigen", ""),
        ("Unable to file it", "Ablegen ist unmöglich", ""),
        ("Add to list", "Zur Tabelle hinzufügen", "missing list → Liste"),
        ("Delete the rest", "Den Rest entfernen", "missing delete → löschen"),
        ("The driver for Windows", "Der Treiber für Windows", ""),
        ("Greek (Windows-1253)", "Griechisch (Windows-1253)", ""),
        ("Close All Windows", "Alle Windows schließen", "missing window → Fenster"),
    ];
    assert_findings(&office(), ["en", "de"], &cases);
    let scratch = Scratch::with_table("en,de\ncustom,benutzerdefiniert\n");
    assert_findings(&scratch, ["en", "de"], &[("All customers", "Alle Kunden", "")]);
}

#[test]
fn a_compound_translates_a_term_if_the_source_has_its_other_part() {
    let cases = [
        ("Open the image", "Den Bildschirm öffnen", "missing image → Bild (Bildschirm)"),
        ("Image", "Ausbildung", "missing image → Bild (Ausbildung)"),
        ("Delete layer", "Ebenenmaske löschen", "missing layer → Ebene (Ebenenmaske)"),
        ("Delete the layer mask", "Die Ebenenmaske wird gelöscht", ""),
        ("Size of the image", "Die Bildgröße", ""),
        ("Background image", "Hintergrundbild", ""),
        ("Rotate the image", "Bilddrehung", ""),
        ("In the images", "In den Bildern", ""),
    ];
    assert_findings(&office(), ["en", "de"], &cases);
}

#[test]
fn a_second_use_must_not_be_another_concept() {
    let source = "Copy the folder into the folder";
    let cases = [
        (source, "Den Ordner in das Verzeichnis kopieren", "missing folder → Ordner (Verzeichnis)"),
        (source, "Den Ordner in den Ordner kopieren", ""),
        (source, "Den Ordner dorthin kopieren", ""),
    ];
    assert_findings(&office(), ["en", "de"], &cases);
}

#[test]
fn a_term_may_be_gendered_or_become_another_part_of_speech() {
    let scratch = office();
    for form in ["Autor:innen", "Autor*in", "AutorInnen"] {
        assert_findings(&scratch, ["en", "de"], &[("Authors", form, "")]);
        let missing = "missing Autor → author";
        assert_findings(
            &scratch,
            ["de", "en"],
            &[(form, "Writers", missing), (form, "Authors", "")],
        );
    }
    let cases = [("A customer", "Eine Kundin", ""), ("In the settings", "Wie eingestellt", "")];
    assert_findings(&scratch, ["en", "de"], &cases);
    let scratch = Scratch::with_table("en,fr\nreviewer,relecteur/relectrice\nlock,verrouillage\n");
    let cases = [
        ("A reviewer's lock", "Verrouillé par une relectrice", ""),
        ("A reviewer", "Un censeur", "missing reviewer → relecteur|relectrice"),
    ];
    assert_findings(&scratch, ["en", "fr"], &cases);
}

#[test]
fn a_name_keeps_its_capitals_in_any_language() {
    for (table, to) in [
        ("en,Do not translate\nGitHub,yes\nhub,\n", "de"),
        ("en,fr,translatable\nGitHub,,no\nhub,moyeu,\n", "fi"),
        ("en\nGitHub\nKubernetes\n", "de"),
    ] {
        let cases = [
            ("Log in with GitHub", "Mit Github anmelden", "translated GitHub → GitHub (Github)"),
            ("Log in with GitHub", "Mit dem Dienst anmelden", "translated GitHub → GitHub"),
            ("GitHub account", "GitHub-Konto", ""),
            ("LOG IN WITH GITHUB", "MIT GITHUB ANMELDEN", ""),
        ];
        assert_findings(&Scratch::with_table(table), ["en", to], &cases);
    }
    let words = Scratch::with_table("en\nGitHub\nhub\n").snapshot().verifier();
    assert_mentions(
        words.verify("en", "de", [("A hub", "Eine Nabe")]).unwrap_err(),
        &["no terms in de"],
    );
}

#[test]
fn a_file_may_waive_the_check_of_a_message() {
    let flag = "ignore-check-glossary";
    let (source, target) = ("<source>Invoice</source>", "<target>Beleg</target>");
    let po = format!(
        "msgid \"\"\nmsgstr \"Language: de\\n\"\n#, c-format, {flag}\nmsgid \"Invoice\"\nmsgstr \"Beleg\"\n\
        # {flag}: a receipt\nmsgid \"An invoice\"\nmsgstr \"Beleg\"\nmsgid \"Invoices\"\nmsgstr \"Belege\"\n"
    );
    let xliff = format!(
        "<xliff><file source-language='en' target-language='de'>\
        <trans-unit weblate-flags='{flag}'>{source}{target}</trans-unit>\
        <trans-unit>{source}{target}<note>{flag}</note></trans-unit>\
        <trans-unit>{source}{target}</trans-unit></file></xliff>"
    );
    let scratch = office();
    for (name, text) in [("a.po", po), ("a.xlf", xliff)] {
        let report =
            scratch.snapshot().verifier().verify_files([scratch.write(name, text)]).unwrap();
        assert_eq!(
            (outline(&report), report.waived),
            (vec!["3 missing invoice → Rechnung".into()], 2)
        );
    }
}

#[test]
fn a_file_that_names_one_language_twice_is_refused_until_its_target_is_given() {
    let scratch = office();
    scratch.write(
        "a.po",
        "msgid \"\"\nmsgstr \"Language: en\\n\"\nmsgid \"Invoice\"\nmsgstr \"Beleg\"\n",
    );
    scratch.write(
        "a.xlf",
        "<xliff srcLang='en' trgLang='en'><unit><segment><source>Invoice</source><target>Beleg</target></segment></unit></xliff>",
    );
    for name in ["a.po", "a.xlf"] {
        assert_mentions(
            scratch.refuse(&format!("verify terms.tb {name}")),
            &["en into en", "--to"],
        );
        for flags in ["--to de", "--from en --to de"] {
            assert_eq!(command(&scratch, &format!("verify terms.tb {name} {flags}")).0, 3);
        }
    }
}
