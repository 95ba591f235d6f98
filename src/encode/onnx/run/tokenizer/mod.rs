//! Phrases to token ids, as the manifest says.

mod pieces;
mod splitter;

use icu_normalizer::DecomposingNormalizerBorrowed;
use tokenizers::{
    DecoderWrapper, Encoding, NormalizerWrapper, PostProcessor, PostProcessorWrapper,
    PreTokenizerWrapper, TokenizerImpl, TruncationParams,
};

use self::splitter::Splitter;
use crate::encode::onnx::folder::ModelFolder;
use crate::encode::onnx::manifest::OnnxManifest;
use crate::encode::onnx::{graph_file, unusable};
use crate::error::Result;

type Pipeline = TokenizerImpl<
    Splitter,
    NormalizerWrapper,
    PreTokenizerWrapper,
    PostProcessorWrapper,
    DecoderWrapper,
>;

/// What a cross-encoder reads of a query, and of a text. Its time grows with their sum.
const QUERY_TOKENS: usize = 64;
const TEXT_TOKENS: usize = 128;
/// More than any tokenizer adds around a phrase.
const MARKER_ALLOWANCE: usize = 8;

pub(crate) struct Tokenizer {
    inner: Pipeline,
    prompt: String,
    lowercase: bool,
    /// The tokens left for the prompt and the phrase.
    room: usize,
}

impl Tokenizer {
    pub fn load(folder: &ModelFolder) -> Result<Tokenizer> {
        let OnnxManifest { tokenizer, max_tokens, prompt, lowercase, .. } = &folder.manifest;
        let path = folder.path.join(tokenizer);
        let unreadable = |cause: tokenizers::Error| {
            unusable(format!("{}: {cause}; delete the model and get it again", path.display()))
        };
        let mut inner: Pipeline = serde_json::from_slice(&graph_file::map(&path)?)
            .map_err(|cause| unreadable(cause.into()))?;
        let markers = inner.get_post_processor().map_or(0, |adder| adder.added_tokens(false));
        let room = max_tokens.saturating_sub(markers);
        if room == 0 {
            let message = format!("{max_tokens} tokens hold no text; raise \"max_tokens\"");
            return Err(unusable(message).within(folder.path.display()));
        }
        // The file's own settings give way to the manifest's.
        inner.with_padding(None).with_truncation(None::<TruncationParams>).map_err(unreadable)?;
        Ok(Tokenizer { inner, prompt: prompt.clone(), lowercase: *lowercase, room })
    }

    /// The ids that the graph reads: cut to the greatest length, and with the markers.
    pub fn token_ids(&self, phrase: &str) -> Result<Vec<u32>> {
        let tokens = self.inner.post_process(self.start(phrase, self.room)?, None, true);
        Ok(tokens.map_err(refusal)?.get_ids().to_vec())
    }

    /// The ids that a cross-encoder reads for a query and the start of a text.
    pub fn pair_ids(&self, query: &str, text: &str) -> Result<Vec<u32>> {
        // No token is this long, so the rest of a long text need not be cut into tokens.
        let start =
            |text: &str, most| self.start(&text[..text.floor_char_boundary(16 * most)], most);
        let (query, text) = (start(query, QUERY_TOKENS)?, start(text, TEXT_TOKENS)?);
        Ok(self.inner.post_process(query, Some(text), true).map_err(refusal)?.get_ids().to_vec())
    }

    fn start(&self, phrase: &str, most: usize) -> Result<Encoding> {
        let mut tokens = self.split(phrase)?;
        tokens.truncate(most, 0, tokenizers::TruncationDirection::Right);
        tokens.take_overflowing();
        Ok(tokens)
    }

    /// The id of a word that is one token. Tokens are numbered roughly by frequency.
    pub fn word_rank(&self, word: &str) -> Option<u32> {
        let splitter = self.inner.get_model();
        tokenizers::Model::token_to_id(splitter, &format!("{}{word}", splitter.word_mark()))
    }

    /// The commonest words of the vocabulary that start so.
    pub fn completions(&self, start: &str, limit: usize) -> Vec<String> {
        let words = self.words_starting_with(start).into_iter();
        words.take(limit).map(|(_, word)| word.to_owned()).collect()
    }

    /// The tokens that may start a word and start so, with their ids, commonest first.
    pub fn words_starting_with(&self, start: &str) -> Vec<(u32, &str)> {
        let splitter = self.inner.get_model();
        let Splitter::Own { pieces, .. } = splitter else { return Vec::new() };
        let words = pieces.iter().filter_map(|(spelling, piece)| {
            Some((piece.id, spelling.strip_prefix(splitter.word_mark())?))
        });
        let mut words: Vec<_> = words.filter(|(_, word)| word.starts_with(start)).collect();
        words.sort_unstable();
        words
    }

    /// The opening and the closing marker, if the tokenizer puts exactly one at each end of a
    /// phrase.
    pub fn markers(&self) -> Result<Option<[u32; 2]>> {
        let (own, all) = (self.split("a")?, self.token_ids("a")?);
        Ok(match &all[..] {
            [first, inner @ .., last] if inner == own.get_ids() => Some([*first, *last]),
            _ => None,
        })
    }

    pub fn truncates(&self, phrase: &str) -> Result<bool> {
        Ok(self.split(phrase)?.len() > self.room)
    }

    /// The number of each word's own tokens.
    pub fn counts(&self, words: &[&str]) -> Result<Vec<usize>> {
        words.iter().map(|word| Ok(self.bare_tokens(word)?.len())).collect()
    }

    /// How rare each word is. Tokens are numbered roughly by frequency, so by Zipf's law an id tells
    /// how rare its token is. A word in several pieces is rarer than any that has its own token.
    #[cfg(feature = "corpus")]
    pub fn surprisals(&self, words: &[&str]) -> Result<Vec<f32>> {
        let vocabulary = self.inner.get_vocab_size(false) as f32;
        crate::encode::parallel::Workers::Pool.map(words, |word| {
            match self.bare_tokens(word)?.get_ids() {
                [id] => Ok((*id as f32).ln_1p()),
                pieces => Ok((vocabulary * pieces.len().max(1) as f32).ln()),
            }
        })
    }

    fn split(&self, phrase: &str) -> Result<Encoding> {
        let mut text = format!("{}{phrase}", self.prompt);
        if self.lowercase {
            // Letter by letter, as sentence-transformers does: a final sigma is not special.
            text = text.chars().flat_map(char::to_lowercase).collect();
        }
        self.bare_tokens(&text)
    }

    /// The tokens of a text as it is, with no prompt and no markers.
    fn bare_tokens(&self, text: &str) -> Result<Encoding> {
        self.inner.encode_fast(text, false).map_err(refusal)
    }
}

/// Whether a phrase is so short that the model surely reads all of it. No tokenizer is needed to
/// tell, because a token takes at least one byte of the text, however the text is normalised.
pub(super) fn surely_fits(manifest: &OnnxManifest, phrase: &str) -> bool {
    let decomposed = DecomposingNormalizerBorrowed::new_nfkd().normalize(phrase);
    let bytes = manifest.prompt.len() + phrase.len().max(decomposed.len());
    bytes + MARKER_ALLOWANCE <= manifest.max_tokens
}

fn refusal(cause: tokenizers::Error) -> crate::Error {
    unusable(format!("the tokenizer refused a phrase: {cause}; check the model's tokenizer file"))
}

#[cfg(all(test, feature = "fetch"))]
mod tests {
    use super::*;
    use crate::encode::model::Model;

    #[test]
    fn a_real_tokenizer_gives_the_ids_of_the_stock_one() {
        let folder =
            ModelFolder::open(Model::minilm().fetch().unwrap().location().unwrap()).unwrap();
        let stock = tokenizers::Tokenizer::from_file(folder.path.join(&folder.manifest.tokenizer));
        let (own, stock) = (Tokenizer::load(&folder).unwrap(), stock.unwrap());
        let parts = "wind| |turbine|é|e\u{301}|风力|发电|ﬁ|<mask>|<unk>|\u{10ffff}|𓀀|энерг|-|\"|\t|ß|▁|2|हि";
        let (parts, mut rng) = (Vec::from_iter(parts.split('|')), fastrand::Rng::with_seed(1));
        for length in (0..10).cycle().take(2000) {
            let phrase: String = (0..length).map(|_| parts[rng.usize(..parts.len())]).collect();
            let expected = stock.encode_fast(&*phrase, true).unwrap();
            assert_eq!(own.token_ids(&phrase).unwrap(), expected.get_ids(), "{phrase}");
        }
    }
}
