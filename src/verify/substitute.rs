//! What a translator wrote in the place of a term, by the model.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::report::finding::Finding;
use super::segment::checker::Checker;
use super::segment::forms::Lexer;
use crate::error::Result;
use crate::index::model::slot::ModelSlot;
use crate::math::Vector;
use crate::term::{Lang, message, words};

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

/// Sets what each finding's target has in place of its term. The findings are in the checker's
/// languages.
pub(super) fn guess(findings: &mut [&mut Finding], checker: &Checker) -> Result<()> {
    let (pair, source_lexer) = (&checker.pair, &checker.source_lexer);
    let [mut source, mut target] = [pair.source(), pair.target()].map(|lang| PhraseVectors {
        model: &pair.shared.snapshot.model,
        lang,
        known: FxHashMap::default(),
    });
    let lexers = [source_lexer, &checker.lexer];
    let passages = Vec::from_iter(findings.iter().map(|finding| Passage::new(finding, lexers)));
    let terms = findings.iter().map(|finding| &finding.term);
    source.encode(terms.chain(passages.iter().flat_map(|own| &own.context)).map(String::as_str))?;
    let expected = findings.iter().filter_map(|finding| Some(finding.expected.first()?.as_str()));
    let content =
        passages.iter().flat_map(|own| own.content.iter().map(|&at| own.text(at..at + 1)));
    target.encode(expected.chain(content))?;

    let mut shortlists = Vec::new();
    for (finding, passage) in findings.iter().zip(&passages) {
        // The term and its approved translation each say what is sought.
        let expected = finding.expected.first();
        let vectors = [source.get(&finding.term), expected.and_then(|text| target.get(text))];
        let sought = Vector::sum(vectors.into_iter().flatten().map(Vector::view));
        let nearness = |&at: &usize| cosine(target.get(passage.text(at..at + 1)), sought.as_ref());
        let mut anchors = Vec::from_iter(passage.content.iter().map(|at| (nearness(at), *at)));
        anchors.sort_by(|a, b| b.0.total_cmp(&a.0));
        let longest =
            LONGEST.min(expected.map_or(1, |text| words::split(text).len()) + EXTRA_WORDS);
        let around = anchors.iter().take(ANCHORS).flat_map(|&(_, at)| passage.around(at, longest));
        shortlists.push((sought, Vec::from_iter(around.map(|words| passage.text(words)))));
    }
    target.encode(shortlists.iter().flat_map(|(_, phrases)| phrases).copied())?;

    let length = |text: &str, lexer: &Lexer| {
        split(text).into_iter().filter(|word| !lexer.forms(&text[word.clone()]).is_minor()).count()
    };
    for ((finding, passage), (sought, phrases)) in
        findings.iter_mut().zip(&passages).zip(shortlists)
    {
        let usual = length(&finding.term, source_lexer);
        let score = |phrase: &str| {
            let surplus = length(phrase, &checker.lexer).abs_diff(usual);
            cosine(target.get(phrase), sought.as_ref()) - COST_OF_A_WORD * surplus as f32
        };
        let scored = phrases.into_iter().map(|phrase| (score(phrase), phrase));
        let Some((_, best)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        // The translator may have left the term out, and then the phrase is nearer to another word.
        let to = |text: &str| cosine(target.get(best), source.get(text));
        let own = to(&finding.term);
        if own > 0.0 && passage.context.iter().all(|word| to(word) < own) {
            finding.found = Some(best.to_owned());
        }
    }
    Ok(())
}

impl Passage {
    fn new(finding: &Finding, [source, target]: [&Lexer; 2]) -> Passage {
        let texts = message::prose([&finding.source, &finding.target]);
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
        let source_words = split(&texts[0]).into_iter().map(|word| &texts[0][word]);
        let context = source_words.filter(is_context).map(str::to_owned).collect();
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

/// Cuts a text as [`words::split`] does, but makes two words of `l'axe`.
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
    /// Encodes in one batch the phrases that are not yet known.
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
