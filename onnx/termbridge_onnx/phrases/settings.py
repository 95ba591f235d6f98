"""How word vectors are made and mapped, and how an encoder is trained."""

from dataclasses import dataclass, replace

KINDS = ("tf-rnn", "rnn", "cnn", "lstm", "transformer")
# The phrases that are extracted from each corpus.
PHRASES = 6000


@dataclass(frozen=True)
class Recipe:
    """From word vectors to a ranking. The defaults are the first paper's."""

    domain: str = "skip-gram"
    # The domain vectors' share of a word's squared length. The general vectors have the rest.
    share: float = 0.5
    # How often a seed's source word must occur.
    min_frequency: int = 50
    # Whether a word that the dictionary translates as itself is a seed.
    identical_seeds: bool = True
    method: str = "multi-step"
    rank: str = "cosine"
    # Whether single words are also sought among those that the target texts only quote.
    quoted_words: bool = True
    stop_words: bool = True


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's. The paper names no optimiser, so training uses Adam."""

    outputs: int = 500
    decoder_width: int = 500
    batch: int = 20
    longest_sentence: int = 100
    epochs: int = 200
    # Training stops when the held-out loss has risen this often in a row.
    rises: int = 3
    # The wrong words of a sampled softmax, or 0 for the whole vocabulary.
    negatives: int = 0
    # The sentences of each phrase in an epoch, or 0 for all.
    sentences_per_phrase: int = 0
    # The words on each side of a phrase that a decoder gives, or 0 for the whole sentence.
    context: int = 0
    # Whether the decoders also score words by their vectors, in a space that they share.
    tied: bool = False
    # Whether phrases of any length are back-translated, and not single words alone.
    translate_phrases: bool = False
    # Most encoders start close to the sum of the words, and a faster one loses that.
    encoder_rate: float = 3e-6
    # The recurrent ones start far from it. 0 is for the others' rate.
    recurrent_rate: float = 0
    decoder_rate: float = 1e-3
    seed: int = 1

    def rate(self, kind: str) -> float:
        return (kind in ("rnn", "lstm") and self.recurrent_rate) or self.encoder_rate


PAPER = Settings()
SMALL = replace(
    PAPER,
    decoder_width=96,
    batch=64,
    longest_sentence=30,
    epochs=6,
    negatives=256,
    sentences_per_phrase=4,
    decoder_rate=3e-3,
)
TIED = replace(
    SMALL,
    longest_sentence=100,
    epochs=3,
    context=2,
    tied=True,
    translate_phrases=True,
    encoder_rate=3e-5,
    recurrent_rate=1e-3,
)
PRESETS = {"paper": PAPER, "small": SMALL, "tied": TIED}
