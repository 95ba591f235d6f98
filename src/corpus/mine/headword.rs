//! The form in which a mined translation belongs in a glossary.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::target_phrases::{TargetPhrase, lemma_keys};
use crate::corpus::text::phrases::Phrases;
use crate::corpus::text::run::Run;
use crate::corpus::text::sentences::{Sentence, Text};
use crate::corpus::text::vocabulary::Vocabulary;
use crate::error::Result;
use crate::progress::Reporter;
use crate::term::key::{self, Keys};

pub(super) struct Headwords<'a> {
    vocabulary: &'a Vocabulary,
    /// Every form that the text has of each phrase, with its count, by the phrase's lemmas. The map is
    /// empty for a language with no cases. There the form that translates a singular is the right
    /// one, as `données` is for `data`.
    forms: FxHashMap<Run, FxHashMap<Run, (String, u32)>>,
}

impl<'a> Headwords<'a> {
    pub fn new<'b>(
        text: &'a Text,
        phrases: impl Iterator<Item = &'b TargetPhrase>,
        progress: &Reporter,
    ) -> Result<Headwords<'a>> {
        let (vocabulary, mut sought) = (&text.vocabulary, Phrases::default());
        let mut all = Headwords { vocabulary, forms: FxHashMap::default() };
        if !Keys::new("", &vocabulary.lang).morphology.has_bases() {
            return Ok(all);
        }
        for phrase in phrases {
            let lemmas = all.lemmas(phrase.run);
            if all.forms.insert(lemmas, FxHashMap::default()).is_none() {
                sought.insert(lemmas.words(), all.forms.len());
            }
        }
        for batch in text.batches(progress)? {
            let batch = batch?;
            let find = |own: &Sentence| sought.find(&lemma_keys(vocabulary, &own.words));
            let found: Vec<_> = batch.par_iter().map(find).collect();
            for (sentence, spans) in batch.iter().zip(found) {
                for (_, span) in spans {
                    let run = Run::new(&sentence.words[span.clone()]);
                    let forms = all.forms.entry(all.lemmas(run)).or_default();
                    let new = || (vocabulary.spell(&sentence.tokens[span], false), 0);
                    forms.entry(run).or_insert_with(new).1 += 1;
                }
            }
        }
        Ok(all)
    }

    fn lemmas(&self, run: Run) -> Run {
        Run::new(&lemma_keys(self.vocabulary, run.words()))
    }

    pub fn has_cases(&self) -> bool {
        !self.forms.is_empty()
    }

    /// Seeks the form among a term's other candidates, and in the whole text.
    pub fn dictionary_form(&self, best: &TargetPhrase, others: &[TargetPhrase]) -> String {
        let own = self.lemmas(best.run);
        let inflections = others.iter().filter(|other| self.lemmas(other.run) == own);
        let mut elsewhere =
            Vec::from_iter(self.forms.get(&own).into_iter().flat_map(|all| all.values()));
        elsewhere.sort_by_key(|(text, count)| (Reverse(*count), text));
        let elsewhere =
            elsewhere.into_iter().filter(|(text, count)| self.may_be_base(text, *count, best));
        let is_capitalised = |form: &str| form.starts_with(char::is_uppercase);
        let mut forms = vec![&best.text];
        for form in inflections.map(|other| &other.text).chain(elsewhere.map(|(text, _)| text)) {
            if is_capitalised(form) == is_capitalised(&best.text) && !forms.contains(&form) {
                forms.push(form);
            }
        }
        forms[key::dictionary_form(forms.iter().map(|form| form.as_str()), &self.vocabulary.lang)]
            .clone()
    }

    /// A German word that never translates the term may be a mere relative. `Stärke` and `Tiefe` look
    /// like plurals of the adjectives that they are made from, which are seldom the commoner.
    fn may_be_base(&self, base: &str, count: u32, best: &TargetPhrase) -> bool {
        !self.vocabulary.grammar.capitalises_nouns
            || base.contains(' ')
            || key::unaccented(&best.text)
                .strip_prefix(&key::unaccented(base))
                .is_some_and(|ending| ending != "e" || count > best.count)
    }
}
