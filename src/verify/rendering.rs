//! Finds a term in a translation that inflects it, compounds it or puts other words into it.

use std::ops::Range;
use std::sync::Arc;

use super::forms::{Lexer, Resemblance, TextWord, WordForms};
use crate::term::words;

/// The words that may stand inside a term, as `maximum` does in `nombre maximum de pages`. Stop
/// words are free, and a character of Chinese or the like is half a word.
const MOST_INSERTED: usize = 2;
/// How far from a term's other words the next is sought.
const REACH: usize = 8;

/// One word of a term. In a script without spaces it is several characters.
type TermPart = Vec<Arc<WordForms>>;

pub(super) struct TermPattern {
    /// Without the stop words inside it, which grammar changes: `de`, `du`, `des`.
    parts: Vec<TermPart>,
    /// A preposition fixes the order: `eau de qualité` is not `qualité de l'eau`.
    is_ordered: bool,
    /// Whether the term starts with an article or the like, for which any may stand.
    follows_stop_word: bool,
    /// The term as one word, if it is several.
    joined: Option<Arc<WordForms>>,
}

/// Some words of a text that are one word of a term.
struct Placement {
    words: Range<usize>,
    resemblance: Resemblance,
}

impl TermPattern {
    pub fn new(term: &str, lexer: &Lexer) -> TermPattern {
        let starts: Vec<usize> = words::split(term).iter().map(|word| word.start).collect();
        let mut all = Vec::<TermPart>::new();
        for word in lexer.words(term) {
            let continues = word.forms.is_character && !starts.contains(&word.range.start);
            match all.last_mut().filter(|last| continues && last[0].is_character) {
                Some(last) => last.push(word.forms),
                None => all.push(vec![word.forms]),
            }
        }
        let is_minor = |part: &TermPart| part.iter().all(|forms| forms.is_stop_word);
        let is_spaced = all.iter().all(|part| !part[0].is_character);
        let joined: String = all.iter().flatten().map(|forms| &*forms.loose).collect();
        let joined = (is_spaced && all.len() > 1).then(|| lexer.forms(&joined));
        let Some(first) = all.iter().position(|part| !is_minor(part)) else {
            return TermPattern { parts: all, is_ordered: true, follows_stop_word: false, joined };
        };
        // A last one is part of the meaning, as in `log out`, unless it is a Japanese ending.
        let (last, is_ordered) = (all.len() - 1, !is_spaced || all[first..].iter().any(is_minor));
        let is_needed =
            |(at, part): &(usize, TermPart)| !is_minor(part) || *at == last && is_spaced;
        let mut parts: Vec<TermPart> =
            all.into_iter().enumerate().filter(is_needed).map(|(_, part)| part).collect();
        if let Some(part) = parts.last_mut().filter(|part| part[0].is_character) {
            part.truncate(
                part.iter().rposition(|forms| !forms.is_stop_word).map_or(1, |at| at + 1),
            );
        }
        TermPattern { parts, is_ordered, follows_stop_word: first > 0 && is_spaced, joined }
    }

    /// A term of punctuation alone cannot be sought.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Where the text has the term, in bytes.
    pub fn find(&self, text: &[TextWord], lexer: &Lexer) -> Vec<Range<usize>> {
        let at_word = |at: usize| {
            let whole = || place(std::slice::from_ref(self.joined.as_ref()?), text, at, lexer);
            let words = self
                .around(text, at, lexer)
                .or_else(|| Some(whole().filter(Placement::is_sure)?.words))?;
            Some(text[words.start].range.start..text[words.end - 1].range.end)
        };
        (0..text.len()).filter_map(at_word).collect()
    }

    /// The words that the term spans, if its first is at this one.
    fn around(&self, text: &[TextWord], at: usize, lexer: &Lexer) -> Option<Range<usize>> {
        let (first, others) = self.parts.split_first()?;
        let mut placed = vec![place(first, text, at, lexer)?];
        let mut span = placed[0].words.clone();
        for part in others {
            // A compound holds several of the term's words.
            let shares = lexer.joins_words && !part[0].is_character;
            let is_free = |at: &usize| {
                let is_taken = |own: &Placement| own.words.contains(at);
                !placed.iter().any(is_taken)
                    || shares && text[*at].forms.loose.len() >= part[0].loose.len() + 3
            };
            let inside = if self.is_ordered && !shares { 0..0 } else { span.clone() };
            let outward = (0..REACH).flat_map(|step| {
                [
                    Some(span.end + step),
                    span.start.checked_sub(step + 1).filter(|_| !self.is_ordered),
                ]
            });
            let nearby =
                inside.chain(outward.flatten()).filter(|&at| at < text.len()).filter(is_free);
            let next = nearby
                .filter(|&own| {
                    text[own].sentence == text[at].sentence || self.is_ordered && own == span.end
                })
                .find_map(|at| place(part, text, at, lexer))?;
            span = span.start.min(next.words.start)..span.end.max(next.words.end);
            placed.push(next);
        }
        let is_inserted = |at: &usize| {
            !text[*at].forms.is_stop_word && placed.iter().all(|own| !own.words.contains(at))
        };
        let halves: usize = span
            .clone()
            .filter(is_inserted)
            .map(|at| if text[at].forms.is_character { 1 } else { 2 })
            .sum();
        let is_led = || text[..span.start].last().is_some_and(|word| word.forms.is_stop_word);
        // One word that is only like the term's is too likely another, as `moyen` is for `moyeu`.
        (halves <= 2 * MOST_INSERTED
            && placed.iter().any(Placement::is_sure)
            && (!self.follows_stop_word || is_led()))
        .then_some(span)
    }
}

impl Placement {
    fn is_sure(&self) -> bool {
        self.resemblance == Resemblance::Form
    }
}

/// One word of a term, if it starts at this word of the text.
fn place(
    part: &[Arc<WordForms>],
    text: &[TextWord],
    at: usize,
    lexer: &Lexer,
) -> Option<Placement> {
    let sure = |words| Placement { words, resemblance: Resemblance::Form };
    let [word] = part else {
        let own = text.get(at..at + part.len())?;
        return own
            .iter()
            .zip(part)
            .all(|(own, other)| own.forms.loose == other.loose)
            .then(|| sure(at..at + part.len()));
    };
    let whole = lexer
        .resemblance(word, &text[at].forms)
        .map(|resemblance| Placement { words: at..at + 1, resemblance });
    match whole {
        Some(whole) if whole.is_sure() => Some(whole),
        _ => split_end(word, text, at, lexer).map(|end| sure(at..end + 1)).or(whole),
    }
}

/// The second half of a word that is written in two, as `Rotor-Blatt` is, or whose halves a list
/// parts, as in `Rotor- und Sägeblätter` and `Rotornabe und -blatt`.
fn split_end(word: &WordForms, text: &[TextWord], at: usize, lexer: &Lexer) -> Option<usize> {
    let (first, following) = (&text[at], at + 1..text.len().min(at + 6));
    if let Some(rest) = word.loose.strip_prefix(&first.forms.loose).filter(|rest| !rest.is_empty())
    {
        let rest = lexer.forms(rest);
        let is_rest =
            |&next: &usize| lexer.resemblance(&rest, &text[next].forms) == Some(Resemblance::Form);
        return following.take(if first.lacks_end { usize::MAX } else { 1 }).find(is_rest);
    }
    following.filter(|&next| text[next].lacks_start).find(|&next| {
        let mut starts =
            text[next].forms.bases.iter().filter_map(|base| word.loose.strip_suffix(base));
        starts.any(|start| start.len() >= 3 && first.forms.loose.starts_with(start))
    })
}
