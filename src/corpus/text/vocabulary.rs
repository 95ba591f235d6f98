//! The words of a corpus: how each is spelt, and which are forms of one.

use bytemuck::{Pod, Zeroable};
use frostem::Stemmer;
use rustc_hash::FxHashMap;

use super::grammar::Grammar;
use super::tokens::{self, RawToken};
use crate::format::document::LINE_END_HYPHEN;
use crate::format::is_among;
use crate::term::words::{self, StopWords};
use crate::term::{Lang, key};

pub(crate) type WordId = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Class {
    /// Punctuation, a number or an address.
    #[default]
    Mark,
    Determiner,
    Connector,
    VerbCue,
    Function,
    Content,
}

impl Class {
    /// Whether a noun phrase starts after such a word, as it does after an article or a preposition.
    pub fn leads_a_noun(self) -> bool {
        matches!(self, Class::Determiner | Class::Connector)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Word {
    pub folded: String,
    pub class: Class,
    pub count: u32,
    /// The spellings with their votes. Once the vocabulary has settled, only the usual one is left.
    spellings: Vec<(String, f32)>,
    /// The whole word, if a line's end broke this word, and else this word itself.
    mended: WordId,
    /// The lemmas of the word's parts. All inflections of a word have the same lemmas, whether or
    /// not they are hyphenated.
    pub lemmas: Vec<WordId>,
}

impl Word {
    pub fn spelling(&self) -> &str {
        self.spellings.first().map_or(&self.folded, |(spelling, _)| spelling)
    }

    /// Whether the word has a capital where neither its place nor its being an acronym asks for one.
    pub fn is_capitalised(&self) -> bool {
        let is_titled = |text: &str| {
            text.starts_with(char::is_uppercase)
                && text.chars().nth(1).is_some_and(char::is_lowercase)
        };
        self.spellings.first().is_some_and(|(spelling, votes)| is_titled(spelling) && *votes >= 1.0)
    }
}

pub(crate) struct Vocabulary {
    pub lang: Lang,
    pub grammar: &'static Grammar,
    pub words: Vec<Word>,
    ids: FxHashMap<String, WordId>,
    stop_words: StopWords,
}

impl std::ops::Index<WordId> for Vocabulary {
    type Output = Word;

    fn index(&self, id: WordId) -> &Word {
        &self.words[id as usize]
    }
}

impl Vocabulary {
    pub fn new(lang: &Lang) -> Vocabulary {
        let (grammar, stop_words) = (Grammar::of(lang), StopWords::new(lang));
        Vocabulary {
            lang: lang.clone(),
            grammar,
            words: Vec::new(),
            ids: FxHashMap::default(),
            stop_words,
        }
    }

    fn classify(&self, folded: &str) -> Class {
        let Grammar { determiners, connectors, verb_cues, others, .. } = self.grammar;
        let letters = folded.chars().filter(|c| c.is_alphabetic()).count();
        let is_quantity = folded.starts_with(char::is_numeric) && letters < 5;
        match () {
            () if letters == 0 || is_quantity => Class::Mark,
            () if is_among(folded, connectors) => Class::Connector,
            () if is_among(folded, determiners) => Class::Determiner,
            () if is_among(folded, verb_cues) => Class::VerbCue,
            () if is_among(folded, others) || self.stop_words.has(folded) => Class::Function,
            () if folded.contains(['.', '_', ':']) => Class::Mark,
            () => Class::Content,
        }
    }

    fn intern(&mut self, folded: &str) -> WordId {
        if let Some(&id) = self.ids.get(folded) {
            return id;
        }
        let (id, class) = (self.words.len() as WordId, self.classify(folded));
        self.ids.insert(folded.to_owned(), id);
        self.words.push(Word { folded: folded.to_owned(), class, mended: id, ..Word::default() });
        id
    }

    fn vote(&mut self, id: WordId, spelling: &str, votes: f32) {
        let spellings = &mut self.words[id as usize].spellings;
        match spellings.iter_mut().find(|(held, _)| held == spelling) {
            Some((_, held)) => *held += votes,
            None => spellings.push((spelling.to_owned(), votes)),
        }
    }

    /// Counts a sentence's words, and gives them ids.
    pub fn learn(&mut self, text: &str, raw: Vec<RawToken>) -> Vec<Token> {
        let is_lower =
            |token: &&RawToken| text[token.range.clone()].starts_with(char::is_lowercase);
        let is_heading = !raw.iter().filter(is_lower).any(|token| token.range.len() > 3);
        let has_lower_case = text.contains(char::is_lowercase);
        let mut is_first = true;
        let token = |RawToken { range, folded, follows_space }| {
            let spelling = &text[range];
            let mut id = self.intern(&folded);
            // `WHO` is not `who`.
            if has_lower_case
                && words::is_acronym(spelling)
                && ![Class::Content, Class::Mark].contains(&self[id].class)
            {
                id = self.intern(spelling);
            }
            let is_capitalised = spelling.starts_with(char::is_uppercase);
            let is_free = !is_first && !is_heading;
            // A word that is ever in lower case mostly owes its capitals to titles.
            let votes = match (is_capitalised, is_free) {
                (false, _) => 4.0,
                (true, true) => 1.0,
                (true, false) => 0.001,
            };
            self.vote(id, spelling, votes);
            self.words[id as usize].count += 1;
            is_first = [".", ":", "?", "!", "•"].contains(&spelling)
                || is_first && self[id].class == Class::Mark;
            Token::new(id, follows_space, is_capitalised && is_free)
        };
        raw.into_iter().map(token).collect()
    }

    /// Draws the conclusions that need the whole text.
    pub fn settle(&mut self) {
        for id in 0..self.words.len() {
            self.mend(id);
        }
        for word in &mut self.words {
            // A word that is ever written otherwise owes its capitals to emphasis, as `BLUE` does.
            let is_shouted = |spelling: &str| spelling.len() > 2 && words::is_acronym(spelling);
            if word.spellings.iter().any(|(own, _)| {
                own.contains(char::is_lowercase)
                    && !is_shouted(own)
                    && own.starts_with(char::is_uppercase)
            }) {
                word.spellings.retain(|(own, _)| !is_shouted(own));
            }
            word.spellings.sort_by(|a, b| b.1.total_cmp(&a.1));
            word.spellings.truncate(1);
            let Some((usual, votes)) = word.spellings.first_mut() else { continue };
            let is_acronym = usual.chars().skip(1).any(char::is_uppercase) && usual.len() <= 8;
            if *votes < 1.0 && !is_acronym && !self.grammar.capitalises_nouns {
                *usual = usual.to_lowercase();
            }
        }
        self.group_inflections();
    }

    /// A hyphen at a line's end stays if the text has the word so, or has both halves and not the whole.
    fn mend(&mut self, id: usize) {
        let broken = self.words[id].folded.clone();
        let Some((start, end)) = broken.split_once(LINE_END_HYPHEN) else { return };
        let count = |word: &str| self.ids.get(word).map_or(0, |&id| self[id].count);
        let (joined, hyphenated) =
            (count(&format!("{start}{end}")), count(&format!("{start}-{end}")));
        let are_words = [start, end].iter().all(|half| half.len() > 3 && count(half) > 0);
        let joint = if hyphenated > joined || joined == 0 && are_words { "-" } else { "" };
        let mended = self.intern(&format!("{start}{joint}{end}"));
        self.words[id].mended = mended;
        self.words[mended as usize].count += std::mem::take(&mut self.words[id].count);
        for (spelling, votes) in std::mem::take(&mut self.words[id].spellings) {
            let whole = spelling.replacen(LINE_END_HYPHEN, joint, 1).replace(LINE_END_HYPHEN, "");
            self.vote(mended, &whole, votes);
        }
    }

    fn group_inflections(&mut self) {
        let parts_of = |word: &Word| match word.folded.replace('-', "") {
            joined if self.ids.contains_key(&joined) => vec![joined],
            _ => word.folded.split('-').map(str::to_owned).collect(),
        };
        let parts: Vec<Vec<String>> = self.words.iter().map(parts_of).collect();
        let mut forms: Vec<&str> = parts.iter().flatten().map(String::as_str).collect();
        forms.sort_unstable_by_key(|form| (form.len(), *form));
        forms.dedup();

        // Stemmers join derivations too, so a stem may have several lemmas.
        let stemmer = Stemmer::try_from_name(self.lang.language()).ok();
        let inflections = self.grammar.inflections;
        let mut by_stem: FxHashMap<String, Vec<(WordId, String)>> = FxHashMap::default();
        let mut lemmas = FxHashMap::default();
        for (&form, new) in forms.iter().zip(0..) {
            let stem = stemmer.as_ref().map_or(form.into(), |stemmer| stemmer.stem(form));
            let variants = by_stem.entry(key::unaccented(&stem)).or_default();
            let plain = key::unaccented(form);
            let is_inflected =
                inflections.is_empty() || inflections.split(' ').any(|last| form.ends_with(last));
            let is_base = |base: &str| {
                base == plain
                    || is_inflected
                        && key::differ_in_ending((base, &plain))
                        && self.is_ending_of(base, &plain)
            };
            let lemma = variants.iter().find(|(_, base)| is_base(base)).map_or(new, |own| own.0);
            variants.push((lemma, plain));
            lemmas.insert(form, lemma);
        }
        for (word, parts) in self.words.iter_mut().zip(&parts) {
            word.lemmas = parts.iter().map(|part| lemmas[part.as_str()]).collect();
        }
    }

    /// Where only the last letters inflect, `windings` is not `wind`.
    fn is_ending_of(&self, base: &str, form: &str) -> bool {
        self.grammar.inflections.is_empty()
            || form.len().abs_diff(base.len()) <= 2 && !form.ends_with("rs")
            || form.strip_suffix('s') == Some(base)
    }

    /// The token with its word mended, if a line's end broke that word.
    pub fn mended(&self, token: Token) -> Token {
        Token::new(self[token.word()].mended, token.follows_space(), token.is_capitalised())
    }

    /// The words of a phrase, if the text has them all.
    pub fn find(&self, phrase: &str) -> Option<Vec<WordId>> {
        let id = |token: RawToken| {
            let spelling = &phrase[token.range];
            let acronym = if words::is_acronym(spelling) { self.ids.get(spelling) } else { None };
            acronym.or(self.ids.get(&token.folded)).copied()
        };
        tokens::split(phrase, &self.lang).into_iter().map(id).collect()
    }

    /// A phrase in its words' usual spellings. A name keeps its capitals.
    pub fn spell(&self, tokens: &[Token], is_name: bool) -> String {
        let mut phrase = String::new();
        for token in tokens {
            let word = self[token.word()].spelling();
            let is_unspaced =
                phrase.ends_with(words::is_unspaced) && word.starts_with(words::is_unspaced);
            if token.follows_space() && !phrase.is_empty() && !is_unspaced {
                phrase.push(' ');
            }
            if is_name && token.is_capitalised() {
                let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
                phrase += &(initial.to_uppercase() + rest);
            } else {
                phrase += word;
            }
        }
        phrase
    }
}

/// A word's id, and two bits about how it stood.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Token(u32);

impl Token {
    pub fn new(word: WordId, follows_space: bool, is_capitalised: bool) -> Token {
        Token(word << 2 | u32::from(follows_space) << 1 | u32::from(is_capitalised))
    }

    pub fn word(self) -> WordId {
        self.0 >> 2
    }

    pub fn follows_space(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn is_capitalised(self) -> bool {
        self.0 & 1 != 0
    }
}
