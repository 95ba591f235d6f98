//! What is measured of a term and one of its target phrases.
//!
//! A new feature is a line in the list below. The feature has no effect until `benches/mining.py`
//! has fitted the weights again.

use super::shortlist::TermShortlist;
use super::target_phrases::TargetPhrase;
use crate::corpus::text::sentences::Text;
use crate::corpus::text::vocabulary::{Class, Vocabulary, WordId};
use crate::term::Spelling;

/// Each value beside the name of its weight.
pub(super) type PhraseFeatures = Vec<(&'static str, f32)>;

pub(super) struct PhraseMeasures<'a> {
    vocabularies: [&'a Vocabulary; 2],
    /// How the target text's [`size`] stands to the source's, as a log.
    usual_growth: [f32; 2],
}

/// The words of substance, and their letters, in words that each occur so many times.
fn size(vocabulary: &Vocabulary, words: impl Iterator<Item = (WordId, u32)>) -> [f32; 2] {
    let mut size = [0u64; 2];
    for (word, times) in words.filter(|&(word, _)| vocabulary[word].class == Class::Content) {
        size[0] += u64::from(times);
        size[1] += u64::from(times) * vocabulary[word].folded.chars().count() as u64;
    }
    size.map(|count| count.max(1) as f32)
}

fn growth([source, target]: [[f32; 2]; 2]) -> [f32; 2] {
    [0, 1].map(|unit| (target[unit] / source[unit]).ln())
}

fn is_inside(part: &TargetPhrase, whole: &TargetPhrase) -> bool {
    let (part, whole) = (part.run.words(), whole.run.words());
    part.len() < whole.len() && whole.windows(part.len()).any(|window| window == part)
}

impl<'a> PhraseMeasures<'a> {
    pub fn new(texts: &'a [Text; 2]) -> PhraseMeasures<'a> {
        let vocabularies = texts.each_ref().map(|text| &text.vocabulary);
        let whole =
            |own: &Vocabulary| size(own, (0..).zip(own.words.iter().map(|word| word.count)));
        PhraseMeasures { vocabularies, usual_growth: growth(vocabularies.map(whole)) }
    }

    /// The features of each of a term's phrases, in the phrases' order.
    pub fn features(&self, list: &TermShortlist) -> Vec<PhraseFeatures> {
        let [source, target] = self.vocabularies;
        let words = source.find(&list.term).unwrap_or_default();
        let own_size = size(source, words.iter().map(|&word| (word, 1)));
        let spelling = Spelling::new(&list.term, &source.lang);
        let segments = list.segments.count as f32;
        let rarity = |vocabulary: &Vocabulary, words: &[WordId]| {
            let rarest = words.iter().map(|&word| vocabulary[word].count.max(1)).min();
            (rarest.unwrap_or(1) as f32).sqrt().recip()
        };
        let nearest = list.phrases.iter().map(|phrase| phrase.similarity).fold(f32::MIN, f32::max);
        let strength = |phrase: &TargetPhrase| phrase.strength(&list.segments);
        let strongest = list.phrases.iter().map(strength).fold(0.0, f32::max);
        let is_content = |word: &WordId| source[*word].class == Class::Content;
        let has_loose_end =
            ![words.first(), words.last()].iter().all(|end| end.is_some_and(is_content));

        let measure = |phrase: &TargetPhrase| {
            let own = phrase.run.words();
            let (dice, seen) = (phrase.dice(&list.segments), phrase.links.segments);
            let grown = growth([own_size, size(target, own.iter().map(|&word| (word, 1)))]);
            let [more_words, more_letters] = [0, 1].map(|at| grown[at] - self.usual_growth[at]);
            let whole = list.phrases.iter().filter(|other| is_inside(phrase, other));
            let in_whole = whole.map(|other| other.together).max().unwrap_or(0);
            let parts = list.phrases.iter().filter(|other| is_inside(other, phrase));
            let in_part = parts.map(|other| other.together).max().unwrap_or(phrase.together);
            let together = phrase.together.max(1) as f32;
            let has_vector = f32::from(list.has_vector);
            let has_function_word = own.iter().any(|&word| target[word].class != Class::Content);
            vec![
                ("bias", 1.0),
                ("term words", own_size[0].ln()),
                ("term has a loose end", f32::from(has_loose_end)),
                ("term stands free", list.segments.free / segments),
                ("term's rarest word", rarity(source, &words)),
                ("phrase's rarest word", rarity(target, own)),
                ("phrase stands free", phrase.free / seen),
                ("phrase has a function word", f32::from(has_function_word)),
                ("dice", dice),
                ("share of the term's segments", (together / segments).ln()),
                ("share of the phrase's segments", (together / phrase.count.max(1) as f32).ln()),
                ("one joint segment", together.recip()),
                ("agreement", phrase.aligned),
                ("link precision", phrase.links.precision / seen),
                ("link recall", phrase.links.recall / seen),
                ("weakest link", phrase.links.weakest / seen),
                ("link beside", phrase.links.beside / seen),
                ("behind the strongest", strongest - strength(phrase)),
                ("inside a longer phrase", (in_whole as f32 / together).min(1.0)),
                ("a part is commoner", (in_part.max(1) as f32 / together).ln()),
                ("more words", more_words.max(0.0)),
                ("fewer words", (-more_words).max(0.0)),
                ("more letters", more_letters.max(0.0)),
                ("fewer letters", (-more_letters).max(0.0)),
                ("spelling", spelling.similarity(&Spelling::new(&phrase.text, &target.lang))),
                ("copy", f32::from(list.term.to_lowercase() == phrase.text.to_lowercase())),
                ("cosine", has_vector * phrase.similarity),
                ("behind the nearest", has_vector * (nearest - phrase.similarity)),
            ]
        };
        list.phrases.iter().map(measure).collect()
    }
}
