"""Phrases with the sentences that have them, in batches."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from .files import read_lines, read_vectors
from .prepare import Lemmatiser
from .settings import Settings

# A decoder's vocabulary is these, and then the language's words.
PADDING, START, END, MARKER = range(4)
SPECIALS = 4
LONGEST_PHRASE = 7
HELD_OUT_SHARE = 20

Words = tuple[int, ...]
# A sentence, and where a phrase starts and ends in it.
Example = tuple[Words, int, int]


def wrapped(sentence: Words, start: int, end: int) -> list[int]:
    """The sentence as a decoder must give it, with the marker on both sides of the phrase."""
    ids = [word + SPECIALS for word in sentence]
    return [START, *ids[:start], MARKER, *ids[start:end], MARKER, *ids[end:], END]


def cropped(sentence: Words, start: int, end: int, context: int) -> Example:
    """The example with `context` words on each side of the phrase, or all of them for 0."""
    if not context:
        return sentence, start, end
    first = max(start - context, 0)
    return sentence[first : end + context], start - first, end - first


@dataclass(frozen=True)
class Batch:
    # Phrases of one length, as rows of the language's vectors.
    phrases: Tensor
    sentences: Tensor


class Language:
    """A prepared corpus with its mapped vectors."""

    def __init__(self, work: Path, lang: str, vectors: Path, settings: Settings) -> None:
        self.settings = settings
        words, table = read_vectors(vectors)
        self.vectors = torch.from_numpy(table)
        rows = {word: row for row, word in enumerate(words)}
        lemmatise = Lemmatiser(work, lang)
        # Joined, since `extract` writes Chinese without the corpus's spaces.
        phrases = {"".join(lemmatise(line)) for line in read_lines(work / f"{lang}.phrases.txt")}

        self.training: dict[Words, list[Example]] = defaultdict(list)
        self.held_out: dict[Words, list[Example]] = defaultdict(list)
        for number, line in enumerate(read_lines(work / f"{lang}.txt"), 1):
            known = [word for word in line.split(" ") if word in rows]
            sentence = tuple(rows[word] for word in known)
            examples = self.training if number % HELD_OUT_SHARE else self.held_out
            for start in range(len(known) if len(known) <= settings.longest_sentence else 0):
                for end in range(start + 1, min(start + LONGEST_PHRASE, len(known)) + 1):
                    if "".join(known[start:end]) in phrases:
                        example = cropped(sentence, start, end, settings.context)
                        examples[sentence[start:end]].append(example)
        if not self.training or not self.held_out:
            raise ValueError(f"too few sentences in {lang} have a phrase; give more text")

    def batches(self, examples: dict[Words, list[Example]], rng: random.Random) -> Iterator[Batch]:
        by_length: dict[int, list[Example]] = defaultdict(list)
        for phrase, own in examples.items():
            count = min(self.settings.sentences_per_phrase or len(own), len(own))
            by_length[len(phrase)] += rng.sample(own, count)
        groups = []
        for alike in by_length.values():
            # Sentences of about one length need little padding.
            alike.sort(key=lambda example: len(example[0]) + 8 * rng.random())
            size = self.settings.batch
            groups += [alike[at : at + size] for at in range(0, len(alike), size)]
        rng.shuffle(groups)
        for group in groups:
            phrases = torch.tensor([sentence[start:end] for sentence, start, end in group])
            sentences = [torch.tensor(wrapped(*example)) for example in group]
            yield Batch(phrases, pad_sequence(sentences, batch_first=True, padding_value=PADDING))


def nearest(own: Tensor, other: Tensor) -> Tensor:
    """Each word's nearest in the other language: the paper's BWE(x)."""
    return torch.cat([(block @ other.T).argmax(dim=1) for block in own.split(1024)])
