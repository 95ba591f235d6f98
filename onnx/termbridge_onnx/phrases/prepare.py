"""Texts to sentences of lemmas. Words are cut as termbridge's `Lemmas::split` cuts them."""

import unicodedata
from collections import Counter
from pathlib import Path

import regex
import simplemma

from ..command import termbridge
from .files import read_lines, read_pairs, write_lines, write_pairs

WORD = regex.compile(r"[\p{Alphabetic}\p{N}\p{M}]+")
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# A line's end parts sentences too, unless the next line carries on in lower case.
SENTENCE_END = regex.compile(r"(?<=[.!?])\s+(?=\P{Ll})|(?<=[。！？])|\n(?!\p{Ll})")


def forms(text: str) -> list[str]:
    return list(WORD.findall(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).lower()))


def lemma(form: str, lang: str) -> str:
    try:
        # An elided word has lost its apostrophe by now.
        elided = f"{form}'" if lang in ("fr", "it") and len(form) <= 2 else form
        known = elided if simplemma.is_known(elided, lang) else form
        found = forms(simplemma.lemmatize(known, lang))
    except ValueError:  # It has no data for the language.
        return form
    return found[0] if len(found) == 1 else form


def is_word(word: str, lang: str) -> bool:
    try:
        return simplemma.is_known(word, lang)
    except ValueError:  # It has no data for the language.
        return False


def prepare(work: Path, lang: str, texts: Path, model: str, phrases: int) -> None:
    """Writes LANG.txt, LANG.lemmas.tsv, LANG.counts.tsv and LANG.phrases.txt."""
    files = sorted(texts.rglob("*.txt")) if texts.is_dir() else [texts]
    documents = ("\n".join(read_lines(file)) for file in files)
    sentences = [forms(sentence) for text in documents for sentence in SENTENCE_END.split(text)]
    lemmas = {form: lemma(form, lang) for form in set().union(*sentences)}
    counts = Counter(lemmas[form] for sentence in sentences for form in sentence)
    kept = {form: lemma for form, lemma in lemmas.items() if counts[lemma] > 1}
    if not kept:
        raise ValueError(f"no word occurs twice in {texts}; give a .txt file or a folder of them")

    options = ["--model", model, "--min-frequency", "2", "--variants", "--format", "tsv"]
    extracted = termbridge("extract", "--lang", lang, "--limit", phrases, *options, *files)
    terms = (line.split("\t")[0] for line in extracted.splitlines())
    write_lines(work / f"{lang}.phrases.txt", terms)
    write_pairs(work / f"{lang}.lemmas.tsv", sorted(p for p in kept.items() if p[0] != p[1]))
    write_pairs(work / f"{lang}.counts.tsv", (p for p in counts.most_common() if p[1] > 1))
    lines = (" ".join(kept[form] for form in sentence if form in kept) for sentence in sentences)
    write_lines(work / f"{lang}.txt", filter(None, lines))


class Lemmatiser:
    """A prepared language's table."""

    def __init__(self, work: Path, lang: str) -> None:
        self.table = dict(read_pairs(work / f"{lang}.lemmas.tsv"))

    def __call__(self, phrase: str) -> list[str]:
        return [self.table.get(form, form) for form in forms(phrase)]


def seeds(
    work: Path, languages: list[str], dictionary: Path, references: list[Path], name: str = "seeds"
) -> Path:
    """Writes the dictionary as lemmas to NAME.tsv, without any word of the references."""
    source, target = (Lemmatiser(work, lang) for lang in languages)
    held_out = [pair for path in references for pair in read_pairs(path)]
    barred_sources = {word for phrase, _ in held_out for word in source(phrase)}
    barred_targets = {word for _, phrase in held_out for word in target(phrase)}
    split = ((source(a), target(b)) for a, b in read_pairs(dictionary) if [a, b] != languages)
    pairs = dict.fromkeys((a[0], b[0]) for a, b in split if len(a) == len(b) == 1)
    kept = ((a, b) for a, b in pairs if a not in barred_sources and b not in barred_targets)
    return write_pairs(work / f"{name}.tsv", kept)
