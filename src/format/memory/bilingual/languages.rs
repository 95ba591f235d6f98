//! The languages of a translated file: those that the caller gave, or else those that it states.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::exchange::language;
use crate::remedy::Remedy;
use crate::term::Lang;

pub(super) struct FileLanguages {
    pub given: Option<[Lang; 2]>,
    /// Parsing a tag costs more than the rest of a segment.
    tags: FxHashMap<String, Option<Lang>>,
}

impl FileLanguages {
    pub fn new(input: &Input) -> Result<FileLanguages> {
        let given = match &input.languages[..] {
            [] => None,
            [from, to] => Some([from.parse()?, to.parse()?]),
            _ => return Err(unsettled("a translation has two languages")),
        };
        Ok(FileLanguages { given, tags: FxHashMap::default() })
    }

    /// `None` for a placeholder, such as `LANGUAGE` or `*all*`.
    pub fn parse(&mut self, tag: &str) -> Option<Lang> {
        if let Some(known) = self.tags.get(tag) {
            return known.clone();
        }
        self.tags.entry(tag.to_owned()).or_insert(language::stated(tag).ok()).clone()
    }

    /// The caller may choose another variant of a stated language, and never another language.
    pub fn settle(&mut self, stated: [Option<&str>; 2]) -> Result<[Lang; 2]> {
        let stated = stated.map(|tag| self.parse(tag?));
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
