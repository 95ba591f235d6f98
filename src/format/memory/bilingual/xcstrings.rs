//! Apple's string catalogues, which hold all of a program's languages.

use jsonc_parser::ast::{Object, ObjectProp};
use rustc_hash::FxHashMap;

use super::segment::{BilingualSegment, SegmentSink, unsettled};
use crate::error::{Error, Result};
use crate::format::io::bytes::Bytes;
use crate::format::memory::keyed::{JsonFile, KeyedText, source_of, waives};
use crate::term::Lang;

/// Reads the languages that were given, or else every translation of the catalogue's source.
pub(super) fn read(bytes: Bytes, sink: &mut SegmentSink<'_>) -> Result<()> {
    let file = JsonFile::new(bytes)?;
    let root = file.root()?;
    let base = root.get_string("sourceLanguage").and_then(|tag| sink.lang(&tag.value));
    let (Some(base), Some(strings)) = (base, root.get_object("strings")) else {
        let message = "it lacks sourceLanguage or strings; save it again in Xcode";
        return Err(Error::invalid(message));
    };
    let [from, to] = sink.given.clone();
    let (from, mut has_target) = (from.unwrap_or(base.clone()), false);
    for ObjectProp { name, value, .. } in &strings.properties {
        let Some(entry) = value.as_object().filter(|entry| is_in_use(entry)) else { continue };
        let mut localisations = Vec::new();
        for own in entry.get_object("localizations").iter().flat_map(|all| &all.properties) {
            if let Some((lang, object)) = sink.lang(own.name.as_str()).zip(own.value.as_object()) {
                localisations.push((lang, forms(&file, object)?));
            }
        }
        let nearest = |lang: &Lang| {
            let served = localisations.iter().filter(|(own, _)| lang.accepts(own));
            served.min_by_key(|(own, _)| own != lang)
        };
        let source = nearest(&from).map_or(&[][..], |(_, forms)| forms);
        let by_form = FxHashMap::from_iter(source.iter().map(|own| (&*own.key, &*own.text)));
        // The key is the source text, unless the source's language has one of its own.
        let usual = source.last().map(|own| &*own.text);
        let usual =
            by_form.get("").copied().or(usual).or(from.accepts(&base).then_some(name.as_str()));
        let targets = match &to {
            Some(to) => Vec::from_iter(nearest(to).map(|(_, forms)| (to, forms))),
            None => localisations.iter().filter(|own| own.0 != from).map(|(a, b)| (a, b)).collect(),
        };
        if targets.is_empty() {
            sink.push(BilingualSegment::default())?;
        }
        for (to, forms) in targets {
            has_target = true;
            for KeyedText { key, text, line, .. } in forms {
                let source = source_of(key, &by_form).or(usual);
                sink.push(BilingualSegment {
                    line: *line,
                    id: Some(name.as_str().to_owned()),
                    texts: Vec::from_iter(source.map(|source| [source.to_owned(), text.clone()])),
                    languages: Some([from.clone(), to.clone()]),
                    is_waived: entry.get_string("comment").is_some_and(|own| waives(&own.value)),
                })?;
            }
        }
    }
    match to {
        Some(to) if !has_target => Err(unsettled(&format!("it has no text in {to}"))),
        _ => Ok(()),
    }
}

fn is_in_use(entry: &Object<'_>) -> bool {
    entry.get_boolean("shouldTranslate").is_none_or(|flag| flag.value)
        && entry.get_string("extractionState").is_none_or(|state| state.value != "stale")
}

/// The texts of one language, under keys such as `variations.plural.one`. The plain text's is empty.
fn forms(file: &JsonFile, localisation: &Object<'_>) -> Result<Vec<KeyedText>> {
    let form = |own: KeyedText| {
        let key = own.key.strip_suffix("stringUnit.value")?.trim_end_matches('.').to_owned();
        Some(KeyedText { key, ..own })
    };
    Ok(file.strings(localisation)?.into_iter().filter_map(form).collect())
}
