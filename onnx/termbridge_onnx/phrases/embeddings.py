"""Word vectors of prepared corpora."""

from pathlib import Path

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import save_facebook_model

from ..command import encode
from . import cooccurrence
from .files import read_lines, read_pairs, read_vectors, write_vectors

# One worker, since several make the result depend on their timing.
SKIP_GRAM = {"sg": 1, "window": 5, "min_count": 1, "seed": 1, "workers": 1}
# fastText's two million would make each model 2.4 GB, and a field's corpus has far fewer n-grams.
BUCKETS = 100_000
STAND_IN_WIDTH = 300


def sentences(work: Path, lang: str) -> list[list[str]]:
    return [line.split(" ") for line in read_lines(work / f"{lang}.txt")]


def skip_gram(work: Path, lang: str, epochs: int) -> Path:
    """The first paper's domain vectors."""
    corpus = sentences(work, lang)
    found = Word2Vec(corpus, vector_size=100, negative=15, epochs=epochs, **SKIP_GRAM).wv
    return write_vectors(work / f"{lang}.skip-gram.vec", found.index_to_key, found.vectors)


def ppmi(work: Path, lang: str) -> Path:
    """Domain vectors that map better than skip-gram's when the corpus is small."""
    words, vectors = cooccurrence.word_vectors(sentences(work, lang))
    return write_vectors(work / f"{lang}.ppmi.vec", words, vectors)


def fasttext(work: Path, lang: str, epochs: int) -> Path:
    """The second paper's best vectors. The .bin beside them serves unseen words."""
    corpus = sentences(work, lang)
    model = FastText(corpus, vector_size=300, bucket=BUCKETS, epochs=epochs, **SKIP_GRAM)
    save_facebook_model(model, str(work / f"{lang}.fasttext.bin"))
    return write_vectors(work / f"{lang}.fasttext.vec", model.wv.index_to_key, model.wv.vectors)


def stand_in(work: Path, languages: list[str], model: str) -> None:
    """In place of pretrained fastText: a sentence encoder's vector of each word, cut by PCA."""
    words = [[word for word, _ in read_pairs(work / f"{lang}.counts.tsv")] for lang in languages]
    encoded = [encode(model, lang, own) for lang, own in zip(languages, words, strict=True)]
    tables = [np.array(vectors, dtype=np.float32) for vectors in encoded]
    mean = np.concatenate(tables).mean(axis=0)
    axes = np.linalg.svd(np.concatenate(tables) - mean, full_matrices=False)[2][:STAND_IN_WIDTH]
    for lang, own, table in zip(languages, words, tables, strict=True):
        write_vectors(work / f"{lang}.stand-in.vec", own, (table - mean) @ axes.T)


def joined(out: Path, domain: Path, general: Path, share: float) -> Path:
    """Concatenates two sets of the same words. The first gets `share` of the squared length."""
    (words, own), (others, theirs) = read_vectors(domain), read_vectors(general)
    rows = {word: row for row, word in enumerate(others)}
    parts = ((own, share), (theirs[[rows[word] for word in words]], 1 - share))
    return write_vectors(out, words, np.hstack([part * size**0.5 for part, size in parts if size]))


def make(kind: str, work: Path, languages: list[str], model: str, epochs: int) -> None:
    """Writes LANG.KIND.vec for each language."""
    if kind == "stand-in":
        stand_in(work, languages, model)
        return
    for lang in languages:
        if kind == "ppmi":
            ppmi(work, lang)
        else:
            (fasttext if kind == "fasttext" else skip_gram)(work, lang, epochs)
