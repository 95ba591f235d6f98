//! An encoder whose right answers are known.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use termbridge::{Encoder, Lang, Model, Result};

const DIMENSIONS: usize = 48;

static WORDS: LazyLock<Vec<[String; 2]>> = LazyLock::new(|| {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word =
        |letters: RangeInclusive<char>| (0..7).map(|_| rng.char(letters.clone())).collect();
    (0..40).map(|_| [word('a'..='z'), word('α'..='ρ')]).collect()
});

/// A phrase is the sum of its words. Words that differ in their first letter alone mean the same,
/// so `eabc` translates to `fabc`, and so do those that [`Toy::phrase`] makes of one number. A
/// phrase that starts with `?` is unknown.
#[derive(Clone)]
pub struct Toy {
    pub fingerprint: &'static str,
    /// How far a word strays from its meaning.
    pub noise: f32,
    /// Zeros fill a vector up to this length, by which the ranking tells a strong encoder.
    pub dimensions: usize,
    pub encoded: Arc<AtomicUsize>,
}

impl Toy {
    pub fn new() -> Toy {
        Toy { fingerprint: "toy-1", noise: 0.3, dimensions: DIMENSIONS, encoded: Arc::default() }
    }

    pub fn large() -> Toy {
        Toy { dimensions: 768, ..Toy::new() }
    }

    pub fn model(&self) -> Model {
        Model::custom(self.clone())
    }

    /// The phrases encoded since the last call.
    pub fn take_count(&self) -> usize {
        self.encoded.swap(0, Ordering::Relaxed)
    }

    /// A word for each number, in Latin letters for `en` and in Greek ones for any other language.
    pub fn phrase(lang: &str, numbers: &[usize]) -> String {
        let words = numbers.iter().map(|&number| &WORDS[number][usize::from(lang != "en")][..]);
        words.collect::<Vec<_>>().join(" ")
    }

    fn vector(&self, phrase: &str) -> Vec<f32> {
        let mut sum = vec![0.0; DIMENSIONS];
        for word in phrase.split(' ') {
            let meaning: String = match WORDS.iter().find(|pair| pair[1] == word) {
                Some([translation, _]) => translation.chars().skip(1).collect(),
                None => word.chars().skip(1).collect(),
            };
            for (seed, weight) in [(&*meaning, 1.0), (word, self.noise)] {
                let mut hasher = DefaultHasher::new();
                seed.hash(&mut hasher);
                let mut rng = fastrand::Rng::with_seed(hasher.finish());
                sum.iter_mut().for_each(|x| *x += weight * (rng.f32() - 0.5));
            }
        }
        sum.resize(self.dimensions, 0.0);
        sum
    }
}

impl Encoder for Toy {
    fn name(&self) -> &str {
        "toy"
    }

    fn fingerprint(&self) -> &str {
        self.fingerprint
    }

    fn dimensions(&self) -> usize {
        self.dimensions
    }

    fn encode(&self, _: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        self.encoded.fetch_add(phrases.len(), Ordering::Relaxed);
        let known = |phrase: &&str| (!phrase.starts_with('?')).then(|| self.vector(phrase));
        Ok(phrases.iter().map(known).collect())
    }
}

/// Phrases of two words from a vocabulary of forty, each with its translation. The two languages
/// share no spelling.
pub fn phrases() -> Vec<[String; 2]> {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut words: Vec<[usize; 2]> = (0..40).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    rng.shuffle(&mut words);
    let spell = |words: &[usize; 2]| ["en", "el"].map(|lang| Toy::phrase(lang, words));
    words.iter().map(spell).collect()
}

/// One term for each number, such as `e17`.
pub fn numbered(letter: char, numbers: impl IntoIterator<Item = usize>) -> Vec<String> {
    numbers.into_iter().map(|number| format!("{letter}{number}")).collect()
}

/// The toy's own work on one batch.
pub type Encode<'a> = &'a dyn Fn() -> Result<Vec<Option<Vec<f32>>>>;

/// A toy whose every batch goes through a function, which may hold it up or fail it.
pub struct Intercepted<F>(pub Toy, pub F);

impl<F> Encoder for Intercepted<F>
where
    F: Fn(Encode<'_>) -> Result<Vec<Option<Vec<f32>>>> + Send + Sync + 'static,
{
    fn name(&self) -> &str {
        self.0.name()
    }

    fn fingerprint(&self) -> &str {
        self.0.fingerprint()
    }

    fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    fn encode(&self, lang: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        (self.1)(&|| self.0.encode(lang, phrases))
    }
}
