"""How an encoder is trained."""

from dataclasses import dataclass, replace

KINDS = ("tf-rnn", "rnn", "cnn", "lstm", "transformer")
# The phrases that are extracted from each corpus.
PHRASES = 6000


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's. It gives no optimiser, so that is Adam."""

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
    # A faster encoder learns to tell the languages apart, which undoes the mapping.
    encoder_rate: float = 3e-6
    decoder_rate: float = 1e-3
    seed: int = 1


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
PRESETS = {"paper": PAPER, "small": SMALL}
