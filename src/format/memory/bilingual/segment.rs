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
    /// Whether the file says that the segment's terms are not to be checked.
    pub is_waived: bool,
}

pub(super) type VisitSegment<'a> = &'a mut dyn FnMut(BilingualSegment) -> Result<()>;

/// Takes the segments from the reader of each format, and settles their languages.
pub(super) struct SegmentSink<'a> {
    /// The source's language is given only together with the translation's.
    pub given: [Option<Lang>; 2],
    /// Whether the sources are keys, whose language is no matter.
    takes_keys: bool,
    /// Parsing a tag costs more than the rest of a segment.
    tags: FxHashMap<String, Option<Lang>>,
    visit: VisitSegment<'a>,
}

impl<'a> SegmentSink<'a> {
    pub fn new(input: &Input, visit: VisitSegment<'a>) -> Result<SegmentSink<'a>> {
        let given = match &input.languages[..] {
            [] => [None, None],
            [to] => [None, Some(to.parse()?)],
            [from, to] => [Some(from.parse()?), Some(to.parse()?)],
            _ => return Err(unsettled("a translation has two languages")),
        };
        Ok(SegmentSink { given, takes_keys: false, tags: FxHashMap::default(), visit })
    }

    pub fn for_keys(visit: VisitSegment<'a>) -> SegmentSink<'a> {
        SegmentSink { given: [None, None], takes_keys: true, tags: FxHashMap::default(), visit }
    }

    pub fn push(&mut self, segment: BilingualSegment) -> Result<()> {
        (self.visit)(segment)
    }

    /// The given languages, for a format that does not say which side is the source.
    pub fn given_pair(&self) -> Result<Option<[Lang; 2]>> {
        match self.given.clone() {
            [None, Some(_)] => Err(unsettled("the file does not say which language is the source")),
            [from, to] => Ok(from.zip(to).map(Into::into)),
        }
    }

    /// The source language of a program's messages, where neither the file nor the caller names one.
    pub fn usual_source(&self) -> Option<&'static str> {
        self.given[0].is_none().then_some("en")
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
        let mut stated = stated.map(|tag| self.lang(tag?));
        if self.takes_keys {
            let [from, to] = stated;
            let from = from.map_or_else(|| "und".parse(), Ok)?;
            return Ok([from.clone(), to.unwrap_or(from)]);
        }
        // A file that was made from a template may still name the template's language twice.
        if let (Some(from), Some(to)) = (stated[0].as_ref().or(self.given[0].as_ref()), &stated[1])
            && from.accepts(to)
        {
            if self.given[1].is_none() && from == to {
                return Err(unsettled(&format!("it says that it translates {from} into {to}")));
            }
            stated[1] = stated[1].take().filter(|_| self.given[1].is_none());
        }
        let [from, to] = [(0, "source"), (1, "translation")].map(|(side, name)| {
            match (stated[side].take(), self.given[side].clone()) {
                (Some(stated), Some(given)) if stated.language() != given.language() => {
                    Err(unsettled(&format!("the {name} is in {stated}, not in {given}")))
                }
                (stated, given) => given.or(stated).ok_or_else(unnamed),
            }
        });
        Ok([from?, to?])
    }
}

pub(super) fn unnamed() -> Error {
    unsettled("the file does not name both of its languages")
}

pub(super) fn unsettled(cause: &str) -> Error {
    Error::invalid(format!("{cause}; name the languages of the source and of the translation"))
        .with_remedy(Remedy::Direction)
}
