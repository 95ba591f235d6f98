//! What PO, MO and XLIFF files say, for a check and for an import alike.

use super::wind;
use crate::support::*;

/// The approved translations that an import reads.
fn imported(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let concepts = read(name, bytes, |input| input).unwrap();
    let terms = concepts.iter().flat_map(|concept| &concept.terms()[1..]);
    let mut texts = Vec::from_iter(terms.map(|term| term.text().to_owned()));
    texts.sort();
    texts
}

fn po(charset: &str, messages: &[u8]) -> Vec<u8> {
    let header = format!(
        "# Was charset=KOI8-R\nmsgid \"\"\nmsgstr \"Language: fr\\nContent-Type: text/plain; charset={charset}\\n\"\n"
    );
    [header.as_bytes(), messages].concat()
}

/// A compiled catalogue with one translation of `hub`.
fn mo(charset: &str, translation: &[u8]) -> Vec<u8> {
    let header = format!("Language: fr\nContent-Type: text/plain; charset={charset}\n");
    let (mut words, mut strings) = (vec![0x9504_12de, 0, 2, 28, 44, 0, 0], Vec::new());
    for text in [&b""[..], b"hub", header.as_bytes(), translation] {
        words.extend([text.len() as u32, 60 + strings.len() as u32]);
        strings.extend([text, b"\0"].concat());
    }
    words.into_iter().flat_map(u32::to_le_bytes).chain(strings).collect()
}

#[test]
fn a_rejected_or_fuzzy_translation_is_neither_imported_nor_checked() {
    let xliff = "<xliff><file source-language='en' target-language='fr'>
        <trans-unit id='a'><source>a hub</source><target state='translated' state-qualifier='rejected-grammar'>faux</target></trans-unit>
        <trans-unit id='b'><source>b hub</source><seg-source><mrk mtype='seg' mid='1'>b hub</mrk></seg-source>
          <target><mrk mtype='seg' mid='1'>faux</mrk></target><seg-defs><seg id='1' conf='RejectedSignOff'/></seg-defs></trans-unit>
        <trans-unit id='c'><source>c hub</source><target state-qualifier='exact-match'>axe</target></trans-unit></file></xliff>";
    let xliff2 = "<xliff srcLang='en' trgLang='fr'><file>
        <unit id='a'><segment state='translated' subState='tool:rejected-inaccurate'><source>a hub</source><target>faux</target></segment></unit>
        <unit id='c'><segment state='final' subState='tool:unrejected'><source>c hub</source><target>axe</target></segment></unit></file></xliff>";
    let messages = b"#= fuzzy\nmsgid \"a hub\"\nmsgstr \"faux\"\n#, c-format fuzzy\nmsgid \"b hub\"\nmsgstr \"faux\"\n\
        msgid \"c hub\"\nmsgstr \"axe\" #, fuzzy\nmsgid \"d hub\"\nmsgstr \"faux\"\n";
    let scratch = wind();
    for (name, bytes) in
        [("a.xlf", xliff.into()), ("b.xlf", xliff2.into()), ("c.po", po("UTF-8", messages))]
    {
        assert_eq!(imported(name, &bytes), ["axe"], "{name}");
        let report =
            scratch.snapshot().verifier().verify_files([scratch.write(name, bytes)]).unwrap();
        assert_eq!(
            Vec::from_iter(report.findings.iter().map(|own| &own.target)),
            ["axe"],
            "{name}"
        );
        assert_eq!(report.untranslated, report.segments - 1, "{name}");
    }
}

#[test]
fn the_strings_of_po_are_read_as_msgfmt_reads_them() {
    let message = |charset, strings: &str| {
        po(charset, format!("msgid \"hub\" msgstr {strings}\n").as_bytes())
    };
    for (charset, strings, expected) in [
        ("UTF-8", r#""\303\251t\xc3\xA9 \1011 \x0141z""#, "été A1 Az"),
        ("UTF-8", "\"à \\303\" \"\\251\"\n\n\"t\\\né\" # \"no text\"", "à été"),
        ("UTF-8", r#""n° #1\0 unread" "b""#, "n° #1b"),
        ("ISO_8859-15", r#""\275uvre""#, "œuvre"),
        ("CP932", r#""\203A\225\\""#, "ア表"),
    ] {
        assert_eq!(imported("a.po", message(charset, strings)), [expected]);
    }
    for strings in [r#""\351""#, r#""\xg""#, r#""open"#, r#""a" b"#, ""] {
        let error = read("a.po", message("UTF-8", strings), |input| input).unwrap_err();
        assert_mentions(error, &["line 4"]);
    }
}

#[test]
fn a_catalogue_may_name_its_encoding_as_iconv_does() {
    for (charset, bytes, expected) in [
        // The second byte is that of a backslash.
        ("CP932", &b"\x95\x5c"[..], "表"),
        ("CP949", b"\xc7\xd1", "한"),
        ("cp950", b"\xb3\x5c", "許"),
        ("CP874", b"\xa1", "ก"),
        ("eucJP", b"\xc9\xbd", "表"),
        ("ISO_8859-13", b"\xe0", "ą"),
    ] {
        let text = po(charset, &[b"msgid \"hub\"\nmsgstr \"", bytes, b"\"\n"].concat());
        assert_eq!(imported("a.po", text), [expected]);
        assert_eq!(imported("a.mo", mo(charset, bytes)), [expected]);
    }
}
