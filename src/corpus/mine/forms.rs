//! The dictionary form of a mined translation.

use rustc_hash::FxHashMap;

use super::target_phrases::TargetPhrase;
use crate::corpus::text::vocabulary::{Vocabulary, Word, WordId};
use crate::term::key::{self, Keys};

pub(super) struct Forms<'a> {
    vocabulary: &'a Vocabulary,
    /// The words of each lemma, commonest first. The map is empty for a language with no cases.
    /// There the form that translates a singular is the right one, as `données` is for `data`.
    by_lemma: FxHashMap<&'a [WordId], Vec<&'a Word>>,
}

impl<'a> Forms<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Forms<'a> {
        let mut by_lemma = FxHashMap::<_, Vec<&Word>>::default();
        if Keys::new("", &vocabulary.lang).morphology.has_bases() {
            let mut words = Vec::from_iter(vocabulary.words.iter().filter(|word| word.count > 0));
            words.sort_by_key(|word| std::cmp::Reverse(word.count));
            for word in words {
                by_lemma.entry(&word.lemmas[..]).or_default().push(word);
            }
        }
        Forms { vocabulary, by_lemma }
    }

    pub fn has_cases(&self) -> bool {
        !self.by_lemma.is_empty()
    }

    /// Seeks the form among a term's other candidates and, for a single word, in the whole text.
    pub fn dictionary_form(&self, best: &'a TargetPhrase, others: &'a [TargetPhrase]) -> &'a str {
        let own = best.lemmas(self.vocabulary);
        let mut forms = vec![&*best.text];
        let inflections = others.iter().filter(|other| other.lemmas(self.vocabulary) == own);
        forms.extend(inflections.filter(|other| other.run != best.run).map(|other| &*other.text));
        if best.run.words().len() == 1 {
            for word in self.by_lemma.get(&own[..]).into_iter().flatten() {
                if !forms.contains(&word.spelling()) {
                    forms.push(word.spelling());
                }
            }
        }
        forms[key::dictionary_form(forms.iter().copied(), &self.vocabulary.lang)]
    }
}
