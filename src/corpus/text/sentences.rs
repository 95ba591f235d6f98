//! One language's sentences, tokenised once and kept in a temporary file. Only the words are in memory.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::tokens;
use super::vocabulary::{Token, Vocabulary, WordId};
use crate::error::{IoContext, Result};
use crate::format::document::LINE_END_HYPHEN;
use crate::progress::{Reporter, Stage};
use crate::term::Lang;

/// Sentences that are worked on at once. The number is fixed, so that results do not depend on the threads.
const BATCH: usize = 2048;
const BATCH_BYTES: usize = 4 << 20;

/// Where a sentence is in the file.
pub(crate) type Place = u64;

pub(crate) struct Sentence {
    pub place: Place,
    pub tokens: Vec<Token>,
    /// The words' ids alone.
    pub words: Vec<WordId>,
    bytes: Vec<u8>,
}

impl Sentence {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).replace(LINE_END_HYPHEN, "")
    }
}

fn spooled<T>(result: io::Result<T>) -> Result<T> {
    result.cannot("keep the texts in", std::env::temp_dir())
}

pub(crate) struct TextBuilder {
    vocabulary: Vocabulary,
    /// Whether what is pushed is a paragraph, and not an aligned segment that must stay whole.
    splits: bool,
    waiting: Vec<String>,
    waiting_bytes: usize,
    file: BufWriter<File>,
    count: u64,
}

impl TextBuilder {
    pub fn new(lang: &Lang, splits: bool) -> Result<TextBuilder> {
        let file = BufWriter::new(spooled(tempfile::tempfile())?);
        let vocabulary = Vocabulary::new(lang);
        Ok(TextBuilder {
            vocabulary,
            splits,
            waiting: Vec::new(),
            waiting_bytes: 0,
            file,
            count: 0,
        })
    }

    pub fn push(&mut self, text: &str) -> Result<()> {
        self.waiting.push(text.to_owned());
        self.waiting_bytes += text.len();
        let is_full = self.waiting.len() >= BATCH || self.waiting_bytes >= BATCH_BYTES;
        if is_full { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let (lang, splits) = (&self.vocabulary.lang, self.splits);
        let cut = |text: String| {
            if splits { tokens::sentences(&text) } else { vec![tokens::single_spaced(&text)] }
        };
        let sentences = std::mem::take(&mut self.waiting).into_par_iter().flat_map(cut);
        let split: Vec<_> = sentences.map(|text| (tokens::split(&text, lang), text)).collect();
        for (raw, text) in split {
            let tokens = self.vocabulary.learn(&text, raw);
            let lengths = [tokens.len() as u32, text.len() as u32];
            let parts =
                [bytemuck::cast_slice(&lengths), bytemuck::cast_slice(&tokens), text.as_bytes()];
            spooled(parts.iter().try_for_each(|part| self.file.write_all(part)))?;
            self.count += 1;
        }
        self.waiting_bytes = 0;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Text> {
        self.flush()?;
        self.vocabulary.settle();
        let file = spooled(self.file.into_inner().map_err(io::IntoInnerError::into_error))?;
        Ok(Text { vocabulary: self.vocabulary, file: Mutex::new(file), count: self.count })
    }
}

pub(crate) struct Text {
    pub vocabulary: Vocabulary,
    file: Mutex<File>,
    pub count: u64,
}

impl Text {
    /// The sentences from a place on, at most `count` of them, and the place of the next.
    fn read(&self, mut place: Place, count: usize) -> Result<(Vec<Sentence>, Place)> {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut reader = BufReader::with_capacity((512 * count).min(1 << 16), &*file);
        spooled(reader.get_mut().seek(SeekFrom::Start(place)))?;
        let mut next = || {
            let mut lengths = [0u32; 2];
            reader.read_exact(bytemuck::cast_slice_mut(&mut lengths))?;
            let (mut tokens, mut bytes) =
                (vec![Token::default(); lengths[0] as usize], vec![0; lengths[1] as usize]);
            reader.read_exact(bytemuck::cast_slice_mut(&mut tokens))?;
            reader.read_exact(&mut bytes)?;
            tokens.iter_mut().for_each(|token| *token = self.vocabulary.mended(*token));
            let (start, words) = (place, tokens.iter().map(|token| token.word()).collect());
            place += (8 + 4 * tokens.len() + bytes.len()) as u64;
            Ok(Sentence { place: start, words, tokens, bytes })
        };
        let sentences = spooled((0..count).map(|_| next()).collect())?;
        Ok((sentences, place))
    }

    pub fn sentence(&self, place: Place) -> Result<Sentence> {
        Ok(self.read(place, 1)?.0.remove(0))
    }

    /// Every sentence, in order.
    pub fn batches<'a>(
        &'a self,
        progress: &'a Reporter,
    ) -> Result<impl Iterator<Item = Result<Vec<Sentence>>>> {
        let tally =
            progress.start(Stage::Count, self.vocabulary.lang.as_str(), Some(self.count))?;
        Ok(self.unreported_batches().map(move |batch| {
            let batch = batch?;
            tally.advance(batch.len() as u64).map(|()| batch)
        }))
    }

    fn unreported_batches(&self) -> impl Iterator<Item = Result<Vec<Sentence>>> {
        let mut place = 0;
        (0..self.count).step_by(BATCH).map(move |done| {
            let (batch, next) = self.read(place, BATCH.min((self.count - done) as usize))?;
            place = next;
            Ok(batch)
        })
    }
}

/// The batches of two aligned texts, side by side.
pub(crate) fn aligned_batches<'a>(
    texts: &'a [Text; 2],
    progress: &'a Reporter,
) -> Result<impl Iterator<Item = Result<[Vec<Sentence>; 2]>>> {
    let both = texts[0].batches(progress)?.zip(texts[1].unreported_batches());
    Ok(both.map(|(left, right)| Ok([left?, right?])))
}
