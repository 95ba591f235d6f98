//! The synonyms file of Solr, which the `synonym_graph` filter of OpenSearch and Elasticsearch reads.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use crate::format::exchange::export::Export;
use crate::term::{Term, key};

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
