//! The dictionary form of a mined translation.

use rustc_hash::FxHashMap;

use super::target_phrases::TargetPhrase;
use crate::corpus::text::vocabulary::{Vocabulary, Word, WordId};
use crate::term::key::{self, Keys};

pub(super) struct Forms<'a> {
    vocabulary: &'a Vocabulary,
    /// Commonest first. It is empty for a language with no cases, where the form that stands beside
    /// a singular is the right one, as `données` is for `data`.
    by_lemma: FxHashMap<&'a [WordId], Vec<&'a Word>>,
}

impl<'a> Forms<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Forms<'a> {
        let mut by_lemma = FxHashMap::<_, Vec<&Word>>::default();
        if Keys::new("", &vocabulary.lang).morphology.has_bases() {
            for word in vocabulary.words.iter().filter(|word| word.count > 0) {
                by_lemma.entry(&word.lemmas[..]).or_default().push(word);
            }
            by_lemma
                .values_mut()
                .for_each(|words| words.sort_by_key(|word| std::cmp::Reverse(word.count)));
        }
        Forms { vocabulary, by_lemma }
    }

    pub fn has_cases(&self) -> bool {
        !self.by_lemma.is_empty()
    }

    /// It is sought among a term's other candidates and, for one word, in the whole text.
    pub fn dictionary_form(&self, best: &TargetPhrase, others: &[TargetPhrase]) -> String {
        let own = best.lemmas(self.vocabulary);
        let mut forms = vec![&*best.text];
        forms.extend(
            others
                .iter()
                .filter(|other| other.run != best.run && other.lemmas(self.vocabulary) == own)
                .map(|other| &*other.text),
        );
        for word in self
            .by_lemma
            .get(&own[..])
            .into_iter()
            .flatten()
            .filter(|_| best.run.words().len() == 1)
        {
            forms.extend((!forms.contains(&word.spelling())).then_some(word.spelling()));
        }
        forms[key::dictionary_form(forms.iter().copied(), &self.vocabulary.lang)].to_owned()
    }
}
