//! A small file of each format.

use std::io::{Cursor, Write};

pub const TBX_2: &str = r#"<?xml version="1.0"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX"><text><body>
<termEntry id="c1">
  <descrip type="subjectField">wind</descrip>
  <langSet xml:lang="EN-us">
    <descripGrp>
      <descrip type="definition">Holds the <hi type="italics">blades</hi> &amp; turns.</descrip>
      <admin type="source">IEC</admin>
    </descripGrp>
    <ntig><termGrp>
      <term>rotor
        <hi>hub</hi></term>
      <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote>
    </termGrp></ntig>
    <tig><term><bpt>&lt;b></bpt>boss<ept>&lt;/b></ept></term><termNote type="administrativeStatus">notRecommended</termNote></tig>
  </langSet>
  <langSet lang="fr"><tig><term><![CDATA[moyeu]]></term><termNote type="partOfSpeech">noun</termNote></tig></langSet>
</termEntry>
</body></text></martif>"#;

pub const TBX_3_DCT: &str = r#"<t:tbx xmlns:t="urn:iso:std:iso:30042:ed-2" xmlns:m="urn:min" style="dct"><t:text><t:body>
<t:conceptEntry id="c1">
  <m:subjectField>wind</m:subjectField>
  <t:langSec xml:lang="en-US">
    <t:descripGrp><m:definition>Holds the blades &#38; turns.</m:definition><m:source>IEC</m:source></t:descripGrp>
    <t:termSec><t:term>rotor hub</t:term><m:administrativeStatus>preferredTerm-admn-sts</m:administrativeStatus></t:termSec>
    <t:termSec><t:term>boss</t:term><m:administrativeStatus>notRecommended</m:administrativeStatus></t:termSec>
  </t:langSec>
  <t:langSec xml:lang="fr"><t:termSec><t:term>moyeu</t:term><m:partOfSpeech>noun</m:partOfSpeech></t:termSec></t:langSec>
</t:conceptEntry>
</t:body></t:text></t:tbx>"#;

pub const MULTITERM: &str = r#"<?xml version='1.0' encoding='UTF-16' ?><mtf><conceptGrp><concept>7</concept>
<transacGrp><transac type="origination">import</transac><date>2025-01-02T03:04:05</date></transacGrp>
<languageGrp><language type="English" lang="EN-GB"/><termGrp><term>yaw</term>
<descripGrp><descrip type="Status">Preferred</descrip></descripGrp></termGrp></languageGrp>
<languageGrp><language type="French"/><descripGrp><descrip type="Definition">Voir <xref Tlink="x">girouette</xref>.</descrip>
<descripGrp><descrip type="Origine">CEI</descrip></descripGrp></descripGrp>
<termGrp><term>lacet</term></termGrp></languageGrp></conceptGrp></mtf>"#;

pub const TMX: &str = r#"<tmx version="1.4"><header srclang="en"/><body>
<tu tuid="9"><note>checked</note>
<tuv xml:lang="en"><seg><bpt i="1">{\b </bpt>pitch<ept i="1">}</ept> <hi>angle</hi><ph>&lt;br/></ph></seg></tuv>
<tuv lang="FR-CA"><seg>angle de calage</seg></tuv></tu>
</body></tmx>"#;

pub const XLIFF_1: &str = r#"<xliff version="1.2"><file source-language="en" target-language="fr"><body><group>
<trans-unit id="a"><source><g id="1">gust</g></source><target>rafale</target><note>weather</note>
<alt-trans><target>bourrasque</target></alt-trans></trans-unit>
<trans-unit id="b"><source>wake</source><target state="needs-review-translation">réveil</target></trans-unit>
</group></body></file></xliff>"#;

pub const XLIFF_2: &str = r#"<xliff version="2.0" srcLang="en" trgLang="fr"><file id="f">
<unit id="a"><notes><note>weather</note></notes><segment><source><pc id="1">gust</pc></source><target>rafale</target></segment></unit>
<unit id="b"><segment state="initial"><source>wake</source><target>réveil</target></segment></unit>
</file></xliff>"#;

pub const PO: &str = r#"msgid ""
msgstr ""
"Language: fr_FR\n"
"Content-Type: text/plain; charset=ISO-8859-1\n"

# of a rotor
msgctxt "part"
msgid "blade"
msgid_plural "blades"
msgstr[0] "pale "
"d'\"hélice\""
msgstr[1] "pales"

#, fuzzy, c-format
msgid "wake"
msgstr "réveil"

#~ msgid "mill"
#~ msgstr "moulin"
"#;

pub const TURTLE: &str = r#"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
<http://example.org/all> a skos:ConceptScheme ; skos:prefLabel "Wind"@en .
<http://example.org/hub> a skos:Concept ; skos:prefLabel "hub"@en ; skos:hiddenLabel "hubb"@en ;
  xl:altLabel [ xl:literalForm "moyeu"@fr ] ; skos:broader <http://example.org/rotor> .
"#;

pub const RDF_XML: &str = r#"<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE rdf:RDF [<!ENTITY ex "http://example.org/">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
<rdf:Description rdf:about="&ex;hub" xml:lang="en"><skos:prefLabel>hub</skos:prefLabel><skos:hiddenLabel>hubb</skos:hiddenLabel>
<skos:altLabel xml:lang="fr">moyeu</skos:altLabel><skos:broader rdf:resource="&ex;rotor"/></rdf:Description>
</rdf:RDF>"#;

pub const JSONL: &str = r#"{"id": 1, "terms": [{"lang": "EN", "text": "hub", "status": "Preferred"}], "domain": "wind"}

{"en": ["yaw", "yawing"], "fr": "lacet", "id": "y", "year": 2025}
"#;

pub const OMEGAT: &str = "# Glossary in tab-separated format -*- coding: utf-8 -*-\n\"tip\" speed\tvitesse\tin m/s\nyaw\tlacet\n";

pub const REVIEW: &str =
    "source,target,decision,source language,target language\nhub,moyeu,accept,en,fr\n";

pub const ODS: &str = r#"<o:document-content><o:body><t:table t:name="Terms">
<t:table-row t:number-rows-repeated="3"><t:table-cell t:number-columns-repeated="1024"/></t:table-row>
<t:table-row><t:table-cell><x:p>en</x:p></t:table-cell><t:table-cell><x:p>fr</x:p></t:table-cell></t:table-row>
<t:table-row><t:table-cell o:value="7" t:number-columns-repeated="2"><x:p>007</x:p></t:table-cell></t:table-row>
<t:table-row><t:table-cell><o:annotation><x:p>sure?</x:p></o:annotation><x:p>wind<x:s/><x:span>farm</x:span></x:p></t:table-cell></t:table-row>
<t:table-row t:number-rows-repeated="1048570"><t:table-cell/></t:table-row>
</t:table></o:body></o:document-content>"#;

pub fn zipped(name: &str, content: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(content).unwrap();
    archive.finish().unwrap().into_inner()
}

pub fn gzipped(content: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(content).unwrap();
    packed.finish().unwrap()
}

/// A workbook from each sheet's name and its lines of cells between bars.
pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, lines) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(lines.lines()) {
            for (column, cell) in (0..).zip(line.split('|')) {
                let zeros = rust_xlsxwriter::Format::new()
                    .set_num_format(cell.replace(char::is_numeric, "0"));
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write_number_with_format(row, column, number, &zeros),
                    Err(_) => sheet.write_string(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}
