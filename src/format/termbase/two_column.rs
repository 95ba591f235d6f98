//! The glossary that machine translation services take: each source term once, with one target.

use std::collections::HashSet;

use crate::format::exchange::export::Export;

pub(crate) fn rows(export: &mut Export) -> Vec<Vec<String>> {
    let [from, to] = &export.chosen.clone()[..] else { return Vec::new() };
    let is_rejected = export.rejections();
    let (mut rows, mut sources) = (Vec::new(), HashSet::new());
    for concept in export.take_concepts() {
        export.losses.count("fields", concept.all_fields().count());
        export.losses.count("ids", concept.id.is_some().into());
        let targets = concept.recommended(to);
        // A forbidden source is kept: texts use it, and it still needs its translation.
        for source in concept.terms.iter().filter(|term| from.accepts(term.lang())) {
            let loss = match targets.iter().find(|target| !is_rejected(source, target)) {
                None => "terms with no translation",
                Some(target)
                    if [source, target]
                        .iter()
                        .any(|term| term.text().contains(char::is_control)) =>
                {
                    "terms with a tab or a line break"
                }
                Some(_) if !sources.insert(source.text().to_owned()) => "second meanings of a term",
                Some(target) => {
                    export.losses.count("second translations of a term", targets.len() - 1);
                    rows.push(vec![source.text().to_owned(), target.text().to_owned()]);
                    continue;
                }
            };
            export.losses.count(loss, 1);
        }
    }
    rows
}
