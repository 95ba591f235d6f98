"""How an encoder is trained."""

from dataclasses import dataclass, replace

KINDS = ("tf-rnn", "rnn", "cnn", "lstm", "transformer")
# The phrases that are extracted from each corpus.
PHRASES = 6000
# How often a seed's source word must occur, in the first paper.
SEED_FREQUENCY = 50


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
