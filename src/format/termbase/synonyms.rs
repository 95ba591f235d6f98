//! The synonyms file of Solr, which the `synonym_graph` filter of OpenSearch and Elasticsearch reads.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::format::exchange::export::Export;
use crate::term::{Term, key};

/// A rule for each source term. Forbidden terms are kept on both sides, since documents use them.
pub(crate) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let (chosen, is_rejected) = (export.chosen.clone(), export.rejections());
    let is_in =
        |term: &Term, side: usize| chosen.get(side).is_none_or(|lang| lang.accepts(term.lang()));
    let mut rules = BTreeMap::<String, Vec<String>>::new();
    for mut concept in export.take_concepts() {
        export.losses.count("fields", concept.all_fields().count());
        // A term that the analyser reduces to nothing would fail the whole file.
        let count = concept.terms.len();
        concept.terms.retain(|term| term.text().contains(char::is_alphanumeric));
        export.losses.count("terms with no letter or digit", count - concept.terms.len());
        for source in concept.terms.iter().filter(|term| is_in(term, 0)) {
            let targets =
                concept.terms.iter().filter(|term| is_in(term, 1) && !is_rejected(source, term));
            let rule = rules.entry(escaped(source)).or_insert_with_key(|own| vec![own.clone()]);
            for target in targets.map(escaped) {
                rule.extend(Some(target).filter(|target| !rule.contains(target)));
            }
        }
    }
    let mut rules = rules.iter().filter(|(_, targets)| targets.len() > 1);
    rules.try_for_each(|(source, targets)| writeln!(out, "{source} => {}", targets.join(", ")))
}

fn escaped(term: &Term) -> String {
    let mut escaped = String::new();
    for c in key::canonical(term.text()).chars() {
        escaped.extend(['\\', ',', '=', '#'].contains(&c).then_some('\\'));
        escaped.push(c);
    }
    escaped
}
