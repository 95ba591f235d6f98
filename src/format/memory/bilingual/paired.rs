//! Two files of one language each, as segments that are paired by their keys.

use rustc_hash::{FxHashMap, FxHashSet};

use super::segment::{BilingualSegment, SegmentSink};
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::memory::keyed::{KeyedFile, KeyedText, language_in_path, source_of};

/// The segments are in the translation's order, and then come the messages that it lacks.
pub(super) fn pair(
    inputs: [&Input; 2],
    [source, target]: [KeyedFile; 2],
    sink: &mut SegmentSink<'_>,
) -> Result<()> {
    let paths = inputs.map(Input::path);
    // A path is only a hint, which the languages that were given overrule.
    let stated = [(&source, 0), (&target, 1)].map(|(file, side)| {
        let hint = || language_in_path(paths[side], paths[1 - side]);
        file.lang.clone().or_else(|| sink.given[side].is_none().then(hint)?)
    });
    let [from, to] = stated.each_ref().map(|lang| Some(lang.as_ref()?.as_str()));
    let languages = sink.settle([from.or(sink.usual_source()), to])?;

    let by_key = FxHashMap::from_iter(source.texts.iter().map(|own| (&*own.key, own)));
    let mut translated = FxHashSet::default();
    for KeyedText { key, text, line, is_waived } in &target.texts {
        let Some(original) = source_of(key, &by_key) else {
            continue;
        };
        translated.insert(&original.key);
        sink.push(BilingualSegment {
            line: *line,
            id: Some(key.clone()),
            texts: vec![[original.text.clone(), text.clone()]],
            languages: Some(languages.clone()),
            is_waived: *is_waived || original.is_waived,
        })?;
    }
    if translated.is_empty() && !target.texts.is_empty() {
        let source = paths[0].display();
        let message = format!("none of its keys is in {source}; give the file that it translates");
        return Err(Error::invalid(message));
    }
    (translated.len()..by_key.len()).try_for_each(|_| sink.push(BilingualSegment::default()))
}
