//! Finds a term in a translation that inflects it, compounds it or puts other words into it.

use std::ops::Range;
use std::sync::Arc;

use super::forms::{Lexer, Resemblance, TextWord, WordForms};
use crate::term::{message, words};

/// The words that may stand inside a term, as `maximum` does in `nombre maximum de pages`. Stop
/// words are free, and a character of Chinese or the like is half a word.
const MOST_INSERTED: usize = 2;
/// How far from a term's other words the next is sought.
const REACH: usize = 8;

/// One word of a term.
struct TermPart {
    /// The word or, in a script without spaces, each of its characters.
    forms: Vec<Arc<WordForms>>,
    /// A preposition fixes its place after the last: `eau de qualité` is not `qualité de l'eau`.
    is_ordered: bool,
}

pub(crate) struct TermPattern {
    /// The term's words, without the stop words inside it, which grammar changes: `de`, `du`, `des`.
    parts: Vec<TermPart>,
    /// Whether the term starts with an article or the like, for which any may stand.
    follows_stop_word: bool,
    is_capitalised: bool,
    /// The full stops inside the term, as in `max. speed`.
    stops: usize,
    /// All the term's words, for a text that has the term letter for letter.
    verbatim: Vec<Arc<WordForms>>,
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
        let [term, _] = &message::prose([term, term]);
        let words = lexer.words(term);
        let starts: Vec<usize> = words::split(term).iter().map(|word| word.start).collect();
        let is_one_word = |a: &TextWord, b: &TextWord| {
            a.forms.is_character && b.forms.is_character && !starts.contains(&b.range.start)
        };
        let all: Vec<&[TextWord]> = words.chunk_by(is_one_word).collect();
        let is_spaced = words.iter().all(|word| !word.forms.is_character);
        let is_minor = |part: &[TextWord]| part.iter().all(|word| word.forms.is_minor());
        let may_drop = !all.iter().all(|part| is_minor(part));

        let (mut parts, mut follows_stop_word, mut is_ordered) =
            (Vec::<TermPart>::new(), false, !is_spaced);
        for (at, part) in all.iter().enumerate() {
            let is_dropped = match &part[0] {
                _ if !may_drop || !is_minor(part) => false,
                word if word.forms.is_character => true,
                // Not the `e` of `e-mail`.
                word if parts.is_empty() => {
                    word.forms.is_stop_word && !term[word.range.end..].starts_with('-')
                }
                // A last one is part of the meaning, as in `log out`.
                _ => at + 1 < all.len(),
            };
            follows_stop_word |= is_dropped && is_spaced && parts.is_empty();
            if !is_dropped {
                let forms = part.iter().map(|word| word.forms.clone()).collect();
                parts.push(TermPart { forms, is_ordered: is_ordered || is_minor(part) });
            }
            is_ordered = is_dropped || !is_spaced;
        }
        // A Japanese word inflects in its last hiragana.
        if let Some(TermPart { forms, .. }) = parts.last_mut() {
            let last = forms.iter().rposition(|own| !own.is_minor());
            forms.truncate(last.map_or(forms.len(), |at| at + 1));
        }
        let joined: String = words.iter().map(|word| &*word.forms.loose).collect();
        TermPattern {
            parts,
            follows_stop_word,
            is_capitalised: term.starts_with(char::is_uppercase),
            verbatim: words.iter().map(|word| word.forms.clone()).collect(),
            stops: words.last().map_or(0, |word| word.sentence),
            joined: (is_spaced && words.len() > 1).then(|| lexer.forms(&joined)),
        }
    }

    /// A term of punctuation alone cannot be sought.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Where the text has the term, in bytes.
    pub fn find(&self, text: &[TextWord], lexer: &Lexer) -> Vec<Range<usize>> {
        let at_word = |at: usize| {
            let whole = || place(std::slice::from_ref(self.joined.as_ref()?), text, at, lexer);
            let words = spelt_out(&self.verbatim, text, at)
                .filter(|words| text[words.end - 1].sentence <= text[at].sentence + self.stops)
                .or_else(|| self.around(text, at, lexer))
                .or_else(|| Some(whole().filter(Placement::is_sure)?.words))?;
            Some(text[words.start].range.start..text[words.end - 1].range.end)
        };
        if self.is_empty() { Vec::new() } else { (0..text.len()).filter_map(at_word).collect() }
    }

    /// If a word has the term and more, whether some of the rest comes before the term.
    pub fn rest_of_compound(&self, found: &str, lexer: &Lexer) -> Option<bool> {
        let [own] = &self.verbatim[..] else { return None };
        // In German, a word with no capital is a verb or an adjective that is made from the term.
        let is_derived = self.is_capitalised && found.starts_with(char::is_lowercase);
        (lexer.joins_words && !is_derived && found.chars().all(char::is_alphabetic))
            .then(|| lexer.forms(found).rest_beside(own))?
    }

    /// Whether other words stand inside what was found, or it is the name of a variable.
    pub fn is_stretched_to(&self, found: &str, lexer: &Lexer) -> bool {
        let own = self.verbatim.iter().filter(|forms| !forms.is_minor()).count();
        found.contains('_')
            || lexer.words(found).iter().filter(|word| !word.forms.is_minor()).count() > own
    }

    /// The words that the term spans, if its first word is the text's word `at`.
    fn around(&self, text: &[TextWord], at: usize, lexer: &Lexer) -> Option<Range<usize>> {
        let (first, others) = self.parts.split_first()?;
        let mut placed = vec![place(&first.forms, text, at, lexer)?];
        let mut span = placed[0].words.clone();
        for TermPart { forms, is_ordered } in others {
            let last = placed[placed.len() - 1].words.clone();
            // A compound holds several of the term's words.
            let has_room = |own: usize| {
                lexer.joins_words && text[own].forms.loose.len() >= forms[0].loose.len() + 3
            };
            let is_free = |&own: &usize| {
                own < text.len()
                    && (own >= last.start || !is_ordered)
                    && text[own].sentence.abs_diff(text[at].sentence) <= self.stops
                    && (has_room(own) || placed.iter().all(|other| !other.words.contains(&own)))
            };
            let outward = (0..REACH)
                .flat_map(|step| [Some(span.end + step), span.start.checked_sub(step + 1)]);
            let mut nearby = span.clone().chain(outward.flatten()).filter(is_free);
            let next = nearby.find_map(|at| place(forms, text, at, lexer))?;
            span = span.start.min(next.words.start)..span.end.max(next.words.end);
            placed.push(next);
        }
        let is_inserted = |at: &usize| {
            !text[*at].forms.is_minor() && placed.iter().all(|own| !own.words.contains(at))
        };
        let inserted = span.clone().filter(is_inserted);
        let halves: usize =
            inserted.map(|at| if text[at].forms.is_character { 1 } else { 2 }).sum();
        let is_led = || text[..span.start].iter().rev().take(2).any(|word| word.forms.is_minor());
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

/// Places one word of a term, if it starts at the text's word `at`.
fn place(
    part: &[Arc<WordForms>],
    text: &[TextWord],
    at: usize,
    lexer: &Lexer,
) -> Option<Placement> {
    let sure = |words| Placement { words, resemblance: Resemblance::Form };
    let [word] = part else { return spelt_out(part, text, at).map(sure) };
    let resemblance = lexer.resemblance(word, &text[at].forms);
    if resemblance != Some(Resemblance::Form)
        && let Some(end) = split_end(word, text, at, lexer)
    {
        return Some(sure(at..end + 1));
    }
    Some(Placement { words: at..at + 1, resemblance: resemblance? })
}

/// Finds these very words from `start` on. A particle may stand between two, as in
/// `ページのスタイル`.
fn spelt_out(words: &[Arc<WordForms>], text: &[TextWord], start: usize) -> Option<Range<usize>> {
    let mut at = start;
    for word in words {
        let own = &*text.get(at)?.forms.loose;
        at += usize::from(at > start && own != word.loose && ["の", "的"].contains(&own));
        if text.get(at)?.forms.loose != word.loose {
            return None;
        }
        at += 1;
    }
    Some(start..at)
}

/// The second half of a word that is written in two, as `Rotor-Blatt` is, or whose halves a list
/// parts, as in `Rotor- und Sägeblätter` and `Rotornabe und -blatt`.
fn split_end(word: &WordForms, text: &[TextWord], at: usize, lexer: &Lexer) -> Option<usize> {
    let (first, following) = (&text[at], at + 1..text.len().min(at + 6));
    // The first half may have an ending of its own: `Namens-Feld` for `Namenfeld`.
    let most_dropped = if lexer.joins_words && first.forms.loose.len() > 5 { 2 } else { 0 };
    let ends = first.forms.loose.char_indices().map(|(at, _)| at).rev().take(most_dropped);
    let mut halves =
        [first.forms.loose.len()].into_iter().chain(ends).map(|end| &first.forms.loose[..end]);
    if let Some(rest) =
        halves.find_map(|half| word.loose.strip_prefix(half)).filter(|rest| !rest.is_empty())
    {
        let rest = lexer.forms(rest);
        let is_rest =
            |&next: &usize| lexer.resemblance(&rest, &text[next].forms) == Some(Resemblance::Form);
        let found =
            following.clone().take(if first.lacks_end { usize::MAX } else { 1 }).find(is_rest);
        if found.is_some() {
            return found;
        }
    }
    following.filter(|&next| text[next].lacks_start).find(|&next| {
        let mut starts =
            text[next].forms.bases.iter().filter_map(|base| word.loose.strip_suffix(base));
        starts.any(|start| start.len() >= 3 && first.forms.loose.starts_with(start))
    })
}
