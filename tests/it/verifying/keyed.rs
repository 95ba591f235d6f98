//! The files that programs keep their messages in, for a check and for mining.

use serde_json::Value;

use super::command;
use crate::support::*;

/// Each format, with its source file if it has one. `wrong` is on the third line of the last file.
fn projects(wrong: &str) -> Vec<Vec<(&'static str, String)>> {
    let unit =
        |text: &str| format!(r#"{{"stringUnit": {{"state": "translated", "value": "{text}"}}}}"#);
    let plural = |one: &str, other: &str| {
        format!(
            r#"{{"variations": {{"plural": {{"one": {}, "other": {}}}}}}}"#,
            unit(one),
            unit(other)
        )
    };
    let po = |lang: &str, bill: &str, file: &str| {
        format!(
            "msgid \"\" msgstr \"Language: {lang}\\n\"\n\nmsgid \"bill.title\" msgstr \"{bill}\"\nmsgid \"file.title\" msgstr \"{file}\"\n"
        )
    };
    vec![
        vec![
            ("locales/en/app.json", r#"{"bill": {"title": "Invoice"}, "n_one": "{{count}} file", "n_other": "{{count}} files", "new": "Folder"}"#.into()),
            ("locales/de/app.json", format!("\u{feff}{{\"n_few\": \"{{{{count}}}} Dateien\",\r\n\"gone\": \"Akte\",\r\n\"bill\": {{\"title\": \"{wrong}\"}}}}")),
        ],
        vec![
            ("l10n/a.arb", r#"{"@@locale": "en", "bill": "Invoice", "n": "{n, plural, one{a file} other{{n} files}}", "old": "Invoice", "@old": {"description": "ignore-check-glossary"}}"#.into()),
            ("l10n/b.arb", format!("{{\"@@locale\": \"de\", \"old\": \"Rechnung\",\n\"n\": \"{{n, plural, one{{eine Datei}} other{{{{n}} Dateien}}}}\",\n\"bill\": \"{wrong}\"}}")),
        ],
        vec![
            ("res/values/strings.xml", r#"<resources><string name="bill">"Invoice"</string><string name="id" translatable="false">file</string>
                <plurals name="n"><item quantity="other"><xliff:g id="folder">folder</xliff:g>\'s files</item></plurals></resources>"#.into()),
            ("res/values-de-rAT/strings.xml", format!("<resources><string name='id'>x</string>\n<plurals name='n'><item quantity='one'>\\u0044atei</item></plurals>\n<string name='bill'>{wrong}</string></resources>")),
        ],
        vec![
            ("app.properties", "bill = Invoice\nn: Open \\\n  {0} files\n# ignore-check-glossary\nold=Folder\n".into()),
            ("app_de.properties", format!("n={{0}} Dateien \\u00f6ffnen \\uD83D\\uDE00\nold=Mappe\nbill={wrong}\n")),
        ],
        vec![("keys/en.po", po("en", "Invoice", "File")), ("keys/de.po", po("de", wrong, "Datei"))],
        vec![("app.ts", format!(
            "<!DOCTYPE TS><TS language='de_DE'><context><name>Main</name><message numerus='yes'><source>%n file(s)</source>\
            <translation><numerusform>%n Datei</numerusform><numerusform>%n Dateien</numerusform></translation></message>\n\
            <message><source>Folder</source><translation type='vanished'>Mappe</translation></message>\n\
            <message><source>&amp;Invoice</source><translation>{wrong}</translation></message></context></TS>"
        ))],
        vec![("Localizable.xcstrings", format!(
            "{{\"sourceLanguage\": \"en\", \"strings\": {{\"n.count\": {{\"localizations\": {{\"en\": {}, \"de\": {}}}}},\n\
            \"Folder\": {{\"shouldTranslate\": false, \"localizations\": {{\"de\": {}}}}}, \"File\": {{}},\n\
            \"Invoice\": {{\"localizations\": {{\"de\": {}}}}}}}}}",
            plural("%lld file", "%lld files"), plural("%lld Datei", "%lld Dateien"), unit("Mappe"), unit(wrong)
        ))],
    ]
}

fn termbase() -> Scratch {
    Scratch::with_table("en,de\ninvoice,Rechnung\nfile,Datei\nfolder,Ordner\n")
}

/// Writes a project's files, and gives them as arguments.
fn arguments(scratch: &Scratch, files: &[(&str, String)]) -> String {
    files.iter().for_each(|(name, text)| drop(scratch.write(name, text)));
    let names = Vec::from_iter(files.iter().map(|(name, _)| *name)).join(" ");
    if files.len() == 2 { format!("--source-file {names}") } else { names }
}

#[test]
fn every_format_is_checked_in_the_languages_that_it_or_its_path_names() {
    let scratch = termbase();
    for files in projects("Beleg") {
        let line = format!("verify terms.tb {} --format jsonl", arguments(&scratch, &files));
        let (code, out, err) = command(&scratch, &line);
        assert_eq!((code, out.lines().count()), (3, 1), "{line}: {out}{err}");
        let finding: Value = out.parse().unwrap();
        let shown =
            ["file", "line", "term", "target"].map(|key| finding[key].to_string()).join(" ");
        assert_eq!(shown, format!(r#"{:?} 3 "invoice" "Beleg""#, files[files.len() - 1].0));
        assert_mentions(err, &["Checked"]);
    }
}

#[test]
fn every_format_is_mined() {
    let scratch = termbase();
    scratch.write("terms.txt", "invoice\n");
    for files in projects("Rechnung") {
        let mut ways = vec![arguments(&scratch, &files)];
        if let [(source, _), (target, _)] = files[..]
            && !source.ends_with(".po")
        {
            ways.push(format!("{source} {target}"));
        }
        for files in ways {
            let line = format!(
                "mine --from en --to de {files} --input terms.txt --model none --format tsv"
            );
            assert!(scratch.run(&line).starts_with("invoice\tRechnung\t"), "{line}");
        }
    }
}

#[test]
fn keys_in_the_place_of_sources_ask_for_the_source_file() {
    let scratch = termbase();
    for files in projects("Beleg").into_iter().filter(|files| files.len() == 2) {
        arguments(&scratch, &files);
        let (code, out, err) = command(&scratch, &format!("verify terms.tb {}", files[1].0));
        assert_eq!((code, &*out), (1, ""));
        assert_mentions(err, &["keys", "--source-file"]);
    }
    scratch.write("a.tsv", "en\tde\nadmin.file.title\tTitel\nFile\tAkte\nInvoice\tRechnung\n");
    assert_eq!(command(&scratch, "verify terms.tb a.tsv --format tsv").1.lines().count(), 1);
}

#[test]
fn a_faulty_pair_of_files_is_refused_with_its_cause() {
    let scratch = termbase();
    scratch.write("en.json", r#"{"bill": "Invoice"}"#);
    for (name, text, parts) in [
        ("de.json", "{\n\"bill\": \"Beleg", &["de.json: line 2", "not JSON"][..]),
        ("de.json", "[]", &["de.json", "no JSON object"]),
        ("de.json", r#"{"de": {"bill": "Beleg"}}"#, &["none of its keys is in en.json"]),
        ("new.json", r#"{"bill": "Beleg"}"#, &["new.json", "--to"]),
        ("de.properties", "\nbill=\\u12", &["de.properties: line 2", "hexadecimal"]),
    ] {
        scratch.write(name, text);
        assert_mentions(
            scratch.refuse(&format!("verify terms.tb --source-file en.json {name}")),
            parts,
        );
    }
    assert_eq!(
        command(&scratch, "verify terms.tb --source-file en.json en.json new.json --to de").0,
        3
    );
}
