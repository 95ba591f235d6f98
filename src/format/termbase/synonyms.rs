//! The synonyms file of Solr, which the `synonym_graph` filter of OpenSearch and Elasticsearch reads.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use tantivy::tokenizer::{Language, RawTokenizer, StopWordFilter, TextAnalyzer};

use crate::format::exchange::export::Export;
use crate::term::words::StopWords;
use crate::term::{Lang, Term, key};

/// Leaves out the terms that have a stop word. An engine refuses a whole file if a stop filter before
/// the synonyms takes a word out of one rule, and a term without that word may mean something else.
pub(crate) fn write_after_stop(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    // A stop filter is English unless it is told otherwise, and it meets both sides of a rule.
    let languages = Vec::from_iter(export.languages.iter().cloned().chain("en".parse()));
    let listed = Vec::from_iter(languages.iter().map(StopWords::new));
    // tantivy has the lists that Lucene has.
    let mut filters = TextAnalyzer::builder(RawTokenizer::default()).dynamic();
    for filter in languages.iter().filter_map(|lang| StopWordFilter::new(stemmed_language(lang)?)) {
        filters = filters.filter_dynamic(filter);
    }
    let filters = filters.build();
    let is_stop_word = |word: &str| {
        listed.iter().any(|own| own.has(word)) || !filters.clone().token_stream(word).advance()
    };
    let is_gap = |c: char| !c.is_alphanumeric() && !key::is_attached(c);
    for entry in &mut export.entries {
        let count = entry.concept.terms.len();
        entry.retain(|term| !term.text().to_lowercase().split(is_gap).any(is_stop_word));
        export.losses.count("terms with a stop word", count - entry.concept.terms.len());
    }
    write(export, out)
}

/// A rule for each source term. Forbidden terms are kept on both sides, since documents use them.
pub(crate) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let Export { entries, chosen, losses, .. } = export;
    let mut rules = BTreeMap::<String, Vec<String>>::new();
    for entry in entries {
        losses.count("fields", entry.concept.all_fields().count());
        // A term that the analyser reduces to nothing would fail the whole file.
        let count = entry.concept.terms.len();
        entry.retain(|term| term.text().contains(char::is_alphanumeric));
        losses.count("terms with no letter or digit", count - entry.concept.terms.len());
        let side = |side: usize| -> Vec<(usize, String)> {
            let is_in = |term: &Term| chosen.get(side).is_none_or(|lang| lang.accepts(term.lang()));
            let terms = entry.concept.terms.iter().enumerate().filter(|(_, term)| is_in(term));
            terms.map(|(at, term)| (at, escaped(term))).collect()
        };
        let (targets, mut is_written) = (side(1), false);
        for (from, source) in side(0) {
            let offered = targets
                .iter()
                .filter(|(to, target)| *target != source && !entry.rejects(from, *to));
            let offered: Vec<String> = offered.map(|(_, target)| target.clone()).collect();
            if !offered.is_empty() {
                rules.entry(source).or_default().extend(offered);
                is_written = true;
            }
        }
        export.concepts += usize::from(is_written);
    }
    export.lines = Some(rules.len());
    rules.into_iter().try_for_each(|(source, mut targets)| {
        let mut seen = HashSet::new();
        targets.retain(|target| seen.insert(target.clone()));
        writeln!(out, "{source} => {source}, {}", targets.join(", "))
    })
}

fn escaped(term: &Term) -> String {
    let text = key::canonical(term.text());
    text.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\=").replace('#', r"\#")
}

/// tantivy's name for a language, if it has a stemmer for that language.
pub(crate) fn stemmed_language(lang: &Lang) -> Option<Language> {
    let name = match lang.language() {
        "el" => "Greek",
        "nb" | "nn" => "Norwegian",
        code => isolang::Language::from_639_1(code)?.to_name(),
    };
    serde_json::from_value(name.into()).ok()
}
