//! What a translator wrote in the place of a term, by the model.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::checker::Checker;
use super::finding::Finding;
use super::forms::Lexer;
use super::prose;
use crate::error::Result;
use crate::index::model::slot::ModelSlot;
use crate::math::Vector;
use crate::term::{Lang, words};

/// Only the phrases around so many of the target's words are encoded.
const ANCHORS: usize = 2;
/// How many more words than the approved translation another may have.
const EXTRA_WORDS: usize = 2;
const LONGEST: usize = 7;
/// What a phrase's cosine loses for each word that it has more or fewer than the term.
const COST_OF_A_WORD: f32 = 0.05;

/// A finding's segment, as words.
struct Passage {
    texts: [String; 2],
    words: Vec<Range<usize>>,
    /// The positions of the words that are no stop words.
    content: Vec<usize>,
    /// The source's words, apart from the term's.
    context: Vec<String>,
}

/// Sets what each finding's target has instead. All are of the checker's languages.
pub(super) fn guess(findings: &mut [&mut Finding], checker: &Checker) -> Result<()> {
    let (pair, source_lexer) = (&checker.pair, Lexer::new(checker.pair.source()));
    let [mut source, mut target] = [pair.source(), pair.target()].map(|lang| PhraseVectors {
        model: &pair.shared.snapshot.model,
        lang,
        known: FxHashMap::default(),
    });
    let passages: Vec<Passage> = findings
        .iter()
        .map(|finding| Passage::new(finding, [&source_lexer, &checker.lexer]))
        .collect();
    let context = passages.iter().flat_map(|passage| &passage.context);
    source
        .encode(findings.iter().map(|finding| &finding.term).chain(context).map(String::as_str))?;
    let content = passages
        .iter()
        .flat_map(|passage| passage.content.iter().map(|&at| passage.text(at..at + 1)));
    target.encode(
        findings
            .iter()
            .filter_map(|finding| finding.expected.first())
            .map(String::as_str)
            .chain(content),
    )?;

    // The term and its approved translation each say what is sought.
    let sought = |finding: &Finding| {
        let vectors =
            [source.get(&finding.term), finding.expected.first().and_then(|text| target.get(text))];
        Vector::sum(vectors.into_iter().flatten().map(Vector::view))
    };
    let sought: Vec<Option<Vector>> = findings.iter().map(|finding| sought(finding)).collect();
    let phrases =
        |((passage, finding), sought): ((&'_ Passage, &&mut Finding), &Option<Vector>)| {
            let mut anchors = passage.content.clone();
            let nearness =
                |&at: &usize| cosine(target.get(passage.text(at..at + 1)), sought.as_ref());
            anchors.sort_by(|a, b| nearness(b).total_cmp(&nearness(a)));
            let length = finding.expected.first().map_or(1, |text| words::split(text).len());
            let around = anchors
                .iter()
                .take(ANCHORS)
                .flat_map(|&anchor| passage.around(anchor, LONGEST.min(length + EXTRA_WORDS)));
            around.map(|words| passage.text(words).to_owned()).collect::<Vec<_>>()
        };
    let phrases: Vec<Vec<String>> =
        passages.iter().zip(&*findings).zip(&sought).map(phrases).collect();
    target.encode(phrases.iter().flatten().map(String::as_str))?;

    for (at, finding) in findings.iter_mut().enumerate() {
        let length = |text: &str, lexer: &Lexer| {
            split(text)
                .into_iter()
                .filter(|word| !lexer.forms(&text[word.clone()]).is_minor())
                .count()
        };
        let usual = length(&finding.term, &source_lexer);
        let score = |phrase: &String| {
            let surplus = length(phrase, &checker.lexer).abs_diff(usual);
            cosine(target.get(phrase), sought[at].as_ref()) - COST_OF_A_WORD * surplus as f32
        };
        let scored = phrases[at].iter().map(|phrase| (score(phrase), phrase));
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, phrase)| phrase);
        // The translator may have left the term out, and then the phrase is nearer to another word.
        let is_for_the_term = |phrase: &&String| {
            let to = |text: &String| cosine(target.get(phrase), source.get(text));
            let own = to(&finding.term);
            own > 0.0 && passages[at].context.iter().all(|word| to(word) < own)
        };
        finding.found = best.filter(is_for_the_term).cloned();
    }
    Ok(())
}

impl Passage {
    fn new(finding: &Finding, [source, target]: [&Lexer; 2]) -> Passage {
        let texts = prose::without_markup([&finding.source, &finding.target]);
        let (words, own) = (split(&texts[1]), source.words(&finding.term));
        let content = (0..words.len())
            .filter(|&at| !target.forms(&texts[1][words[at].clone()]).is_minor())
            .collect();
        let is_context = |word: &&str| {
            let forms = source.forms(word);
            !forms.is_minor()
                && !finding.term.contains(word)
                && own.iter().all(|own| source.resemblance(&own.forms, &forms).is_none())
        };
        let context = split(&texts[0])
            .into_iter()
            .map(|word| &texts[0][word])
            .filter(is_context)
            .map(str::to_owned)
            .collect();
        Passage { texts, words, content, context }
    }

    fn text(&self, words: Range<usize>) -> &str {
        &self.texts[1][self.words[words.start].start..self.words[words.end - 1].end]
    }

    /// The phrases that have a word, and neither start nor end with a stop word nor span a comma.
    fn around(&self, anchor: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
        let near =
            move || self.content.iter().copied().filter(move |at| at.abs_diff(anchor) < longest);
        let is_phrase = |words: &Range<usize>| {
            self.words[words.clone()].windows(2).all(|pair| {
                self.texts[1][pair[0].end..pair[1].start].trim().is_empty()
                    || ["'", "’", "-"].contains(&&self.texts[1][pair[0].end..pair[1].start])
            })
        };
        let starts = near().filter(move |&start| start <= anchor);
        let all = starts.flat_map(move |start| {
            near().filter(move |&end| end >= anchor).map(move |end| start..end + 1)
        });
        all.filter(move |words| words.len() <= longest).filter(is_phrase)
    }
}

/// As [`words::split`], but `l'axe` is two.
fn split(text: &str) -> Vec<Range<usize>> {
    let parts = |word: Range<usize>| match text[word.clone()].match_indices(['\'', '’']).next() {
        Some((at, mark)) if at > 0 && at + mark.len() < word.len() => {
            vec![word.start..word.start + at, word.start + at + mark.len()..word.end]
        }
        _ => vec![word],
    };
    words::split(text).into_iter().flat_map(parts).collect()
}

fn cosine(a: Option<&Vector>, b: Option<&Vector>) -> f32 {
    a.zip(b).map_or(-1.0, |(a, b)| a.view().dot(b.view()))
}

struct PhraseVectors<'a> {
    model: &'a ModelSlot,
    lang: &'a Lang,
    known: FxHashMap<String, Option<Vector>>,
}

impl PhraseVectors<'_> {
    /// Encodes the new ones in one batch.
    fn encode<'a>(&mut self, phrases: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut new: Vec<&str> =
            phrases.filter(|phrase| !self.known.contains_key(*phrase)).collect();
        new.sort_unstable();
        new.dedup();
        let vectors = self.model.encode(self.lang, &new)?;
        self.known.extend(new.into_iter().map(str::to_owned).zip(vectors));
        Ok(())
    }

    fn get(&self, phrase: &str) -> Option<&Vector> {
        self.known.get(phrase)?.as_ref()
    }
}
