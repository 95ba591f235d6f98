//! The segments of a translated file, and its languages: those that the caller gave, or else those
//! that the file states.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::exchange::language;
use crate::remedy::Remedy;
use crate::term::Lang;

#[derive(Default)]
pub(crate) struct BilingualSegment {
    pub line: u64,
    /// What the file calls the segment.
    pub id: Option<String>,
    /// The source and its translation, once for each plural form.
    pub texts: Vec<[String; 2]>,
    /// `None` for an untranslated segment, as a file of those alone need not name its languages.
    pub languages: Option<[Lang; 2]>,
}

pub(super) type VisitSegment<'a> = &'a mut dyn FnMut(BilingualSegment) -> Result<()>;

/// Takes the segments from the reader of each format, and settles their languages.
pub(super) struct SegmentSink<'a> {
    pub given: Option<[Lang; 2]>,
    pub is_empty: bool,
    /// Parsing a tag costs more than the rest of a segment.
    tags: FxHashMap<String, Option<Lang>>,
    visit: VisitSegment<'a>,
}

impl<'a> SegmentSink<'a> {
    pub fn new(input: &Input, visit: VisitSegment<'a>) -> Result<SegmentSink<'a>> {
        let given = match &input.languages[..] {
            [] => None,
            [from, to] => Some([from.parse()?, to.parse()?]),
            _ => return Err(unsettled("a translation has two languages")),
        };
        Ok(SegmentSink { given, is_empty: true, tags: FxHashMap::default(), visit })
    }

    pub fn push(&mut self, segment: BilingualSegment) -> Result<()> {
        self.is_empty = false;
        (self.visit)(segment)
    }

    /// The language of a tag, or `None` for a placeholder such as `LANGUAGE` or `*all*`.
    pub fn lang(&mut self, tag: &str) -> Option<Lang> {
        if let Some(known) = self.tags.get(tag) {
            return known.clone();
        }
        self.tags.entry(tag.to_owned()).or_insert(language::stated(tag).ok()).clone()
    }

    /// The languages of a segment. The caller may choose another variant of a stated language, and
    /// never another language.
    pub fn settle(&mut self, stated: [Option<&str>; 2]) -> Result<[Lang; 2]> {
        let stated = stated.map(|tag| self.lang(tag?));
        let Some(given) = &self.given else {
            let [from, to] = stated;
            return from.zip(to).map(Into::into).ok_or_else(unnamed);
        };
        for ((stated, given), side) in stated.iter().zip(given).zip(["source", "translation"]) {
            if let Some(stated) = stated.as_ref().filter(|own| own.language() != given.language()) {
                return Err(unsettled(&format!("the {side} is in {stated}, not in {given}")));
            }
        }
        Ok(given.clone())
    }
}

pub(super) fn unnamed() -> Error {
    unsettled("the file does not name both of its languages")
}

pub(super) fn unsettled(cause: &str) -> Error {
    Error::invalid(format!("{cause}; name the languages of the source and of the translation"))
        .with_remedy(Remedy::Direction)
}
