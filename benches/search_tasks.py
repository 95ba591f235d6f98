"""Makes the hosts that `termbridge-fit search` learns from, out of Debian's translations.

It needs `apt-get` and `dpkg-deb`, and installs nothing. docs/benchmarks.md says how to run it.
"""

import argparse
import bz2
import csv
import gettext
import json
import lzma
import random
import re
import subprocess
import urllib.request
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TypeVar

Pair = tuple[str, str]
T = TypeVar("T")

# The dictionaries that tell which translations are right. The first of each also serves as
# background.
FREEDICT = {
    "cs": ["eng-ces"],
    "es": ["eng-spa", "spa-eng"],
    "fi": ["eng-fin", "fin-eng"],
    "fr": ["eng-fra", "fra-eng"],
    "hu": ["eng-hun"],
    "it": ["eng-ita", "ita-eng"],
    "ja": ["eng-jpn"],
    "nl": ["eng-nld", "nld-eng"],
    "pl": ["eng-pol", "pol-eng"],
    "ru": ["eng-rus"],
    "tr": ["eng-tur"],
}
PACKAGES = ["trans-de-en", "unicode-cldr-core", "gimp-data", "inkscape", "iso-codes"]
PACKAGES += [f"dict-freedict-{name}" for names in FREEDICT.values() for name in names]
DESCRIBED = ["cs", "de", "es", "fr", "it", "ja", "pl", "ru", "zh"]
FIELDS = "textil|cook|sport|techn|mach|auto|constr|electr|mus|agr"
LOCALES = {"zh": "zh_CN"}

# A host's name is its kind and its languages. The fit sees no Dutch, Polish or Spanish.
FIT = """
titles-en-fr titles-en-de titles-en-ja summaries-en-it summaries-en-fr summaries-en-ru
summaries-de-en mixed-en-de mixed-en-fr sentences-en-de sentences-en-zh sentences-ru-en
openings-en-de openings-en-ru openings-en-zh openings-en-fr openings-en-cs openings-en-ja
messages-en-de messages-en-zh messages-en-hu labels-en-ru labels-en-fr labels-fr-en things-en-de
things-en-fi things-en-zh things-en-tr things-en-fr corner-en-de corner-en-cs corner-en-it
nouns-en-de nouns2-en-de thesaurus-en-de thesaurus-en-fr
"""
UNSEEN = "things-en-es sentences-en-es summaries-en-pl things-en-pl thesaurus-en-nl messages-en-nl"
QUERIES = 300


class Debian:
    """Debian's files, downloaded into a folder once."""

    def __init__(self, folder: Path, mirror: str) -> None:
        self.folder, self.mirror, self.share = folder, mirror, folder / "root/usr/share"
        if not self.share.exists():
            folder.mkdir(parents=True, exist_ok=True)
            subprocess.run(["apt-get", "download", *PACKAGES], cwd=folder, check=True)
            for package in folder.glob("*.deb"):
                subprocess.run(["dpkg-deb", "-x", package, folder / "root"], check=True)

    def described(self, lang: str) -> dict[str, Pair]:
        """Each package's synopsis and description, under the hash of their English text."""
        name = "Translation-en.xz" if lang == "en" else f"Translation-{LOCALES.get(lang, lang)}.bz2"
        if not (self.folder / name).exists():
            urllib.request.urlretrieve(f"{self.mirror}/main/i18n/{name}", self.folder / name)
        return read_descriptions(self.folder / name)

    def descriptions(self, lang: str) -> list[tuple[Pair, Pair]]:
        english = self.described("en")
        own = self.described(lang) if lang in DESCRIBED else {}
        # Packages of one source share most of their description.
        return list(
            {
                english[key][1][:80]: (english[key], own[key]) for key in own if key in english
            }.values()
        )

    def sentences(self, lang: str) -> Iterator[list[Pair]]:
        """The sentences of each description whose translation has as many."""
        for (_, english), (_, own) in self.descriptions(lang):
            sides = [re.split(r"(?<=[.!?])\s+|(?<=。)(?=.)", text) for text in (english, own)]
            if len(sides[0]) == len(sides[1]):
                yield [pair for pair in zip(*sides, strict=True) if 5 <= len(pair[0].split()) <= 35]

    def messages(self, lang: str, names: str = "*") -> Iterator[Pair]:
        for path in sorted(
            self.share.glob(f"locale/{LOCALES.get(lang, lang)}/LC_MESSAGES/{names}.mo")
        ):
            with path.open("rb") as file:
                catalogue: dict[object, str] = vars(gettext.GNUTranslations(file))["_catalog"]
            for key, text in catalogue.items():
                if isinstance(key, str) and key and not re.search(r"[%<{|]", key):
                    source, target = (tidy(side) for side in (key.split("\x04")[-1], text))
                    if source and target and source != target:
                        yield source, target

    def things(self, lang: str) -> list[tuple[Pair, str]]:
        """The names of what emoji show, each with its keywords in the language."""

        def read(lang: str, kind: str | None) -> dict[str, str]:
            tree = ET.parse(self.share / f"unicode/cldr/common/annotations/{lang}.xml")
            found = (one for one in tree.iter("annotation") if one.get("type") == kind)
            return {one.attrib["cp"]: one.text or "" for one in found}

        english, names, keywords = read("en", "tts"), read(lang, "tts"), read(lang, None)
        return [
            ((english[key], names[key]), keywords[key])
            for key in english
            if key in names and key in keywords
        ]

    def nouns(self) -> Iterator[Pair]:
        """The nouns of Ding's dictionary that belong to a field, and are one word in German."""
        for line in (self.share / "trans/de-en").read_text(encoding="utf-8").splitlines():
            german = re.match(
                rf"(\w+) \{{[mfn]\}}[^|]*\[({FIELDS})\.?\]",
                line,
            )
            english = re.search(r":: ([a-z ]+?)( [|(\[]|;|$)", line)
            if german and english and len(english[1].split()) <= 3:
                yield english[1], german[1]


@cache
def read_descriptions(path: Path) -> dict[str, Pair]:
    text = (lzma if path.suffix == ".xz" else bz2).decompress(path.read_bytes()).decode()
    found = re.findall(r"Description-md5: (\w+)\nDescription-\w+: (.*)\n((?: .*\n)*)", text)
    return {
        key: (synopsis, " ".join(body.replace("\n .\n", "\n").split()))
        for key, synopsis, body in found
    }


def tidy(message: str) -> str:
    return " ".join(re.sub(r"\(_\w\)|_", "", message).split()).rstrip(":：.… ")


def as_query(text: str) -> str:
    """The text without the marks that a search would take for syntax."""
    return " ".join(re.sub(r"[\"“”„«»()+*]|(?<!\w)['-]|'(?!\w)", " ", text).split())


def part_of(sentences: list[Pair], at: int, rng: random.Random) -> str:
    """A query as a question is: some of a sentence's words, and a few that it lacks."""

    def stretch(sentence: str, length: int) -> list[str]:
        words = sentence.split()
        start = rng.randrange(max(1, len(words) - length + 1))
        return words[start : start + length]

    own = [word for word in stretch(sentences[at][0], rng.randint(5, 10)) if rng.random() < 0.75]
    parts = [own, stretch(sentences[at - 1][0], rng.randint(0, 4))]
    return " ".join(word for part in rng.sample(parts, 2) for word in part)


class Host:
    """Documents, and queries with their answers and perhaps their translations."""

    def __init__(self) -> None:
        self.documents: list[Pair] = []
        self.queries: dict[str, tuple[str, set[int]]] = {}

    def add(self, title: str, body: str, query: str, translated: str = "") -> None:
        if as_query(query):
            self.queries.setdefault(as_query(query), (as_query(translated), set()))[1].add(
                len(self.documents)
            )
        self.documents.append((title, body))

    def write(self, folder: Path, rng: random.Random) -> None:
        asked = rng.sample(sorted(self.queries), min(QUERIES, len(self.queries)))
        documents = (
            {"id": str(at), "title": title, "body": body}
            for at, (title, body) in enumerate(self.documents)
        )
        files = {
            "docs.jsonl": [json.dumps(document, ensure_ascii=False) for document in documents],
            "queries.txt": asked,
            "translated-queries.txt": [self.queries[query][0] for query in asked],
            "search-gold.tsv": [
                f"{query}\t{at}" for query in asked for at in sorted(self.queries[query][1])
            ],
        }
        folder.mkdir(parents=True, exist_ok=True)
        for name, lines in files.items():
            (folder / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def rows(path: Path, source: str, target: str) -> list[Pair]:
    with path.open(encoding="utf-8", newline="") as file:
        table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row[source], row[target]) for row in table if row.get(source) and row.get(target)]


def make_host(name: str, debian: Debian, thesaurus: Path, rng: random.Random) -> Host:
    kind, source, target = name.split("-")
    lang, host = (target if source == "en" else source), Host()

    def some(items: list[T], count: int) -> list[T]:
        return rng.sample(items, min(count, len(items)))

    def turned(pair: tuple[T, T]) -> tuple[T, T]:
        return pair if source == "en" else (pair[1], pair[0])

    if kind in ("titles", "summaries", "mixed"):
        for asked, written in map(
            turned, some(debian.descriptions(lang), 900 if kind == "titles" else 700)
        ):
            title, body = asked if kind == "mixed" and rng.random() < 0.4 else written
            if kind == "titles":
                host.add(title, body, asked[0], title)
            else:
                # As an index's entry does, a query has only some of a page's words.
                words = [word for word in asked[0].split() if len(word) > 3 and word.isalpha()]
                host.add(
                    title if rng.random() < 0.5 else "",
                    body,
                    " ".join(some(words, rng.randint(2, 4))),
                )
    elif kind == "sentences":
        for sentences in some(list(debian.sentences(lang)), 500):
            sentences = [turned(pair) for pair in sentences]
            for at, (_, sentence) in enumerate(sentences):
                host.add("", sentence, part_of(sentences, at, rng))
    elif kind == "openings":
        # A synopsis says in other words what the first sentence of its description does.
        for asked, written in map(turned, some(debian.descriptions(lang), 1200)):
            host.add("", re.split(r"(?<=[.!?])\s|(?<=。)", written[1])[0], asked[0])
    elif kind in ("messages", "labels"):
        short = {
            pair for pair in debian.messages(lang, "[gi][in][mk]*") if len(pair[0].split()) <= 6
        }
        for query, term in map(turned, some(sorted(short), 4000 if kind == "messages" else 2000)):
            host.add(*(("", term) if kind == "messages" else (term, "")), query, term)
    elif kind in ("things", "corner"):
        for (query, term), keywords in some(debian.things(lang), 2000 if kind == "things" else 150):
            others = [word for word in keywords.split(" | ") if word != term]
            host.add("", ", ".join([term, *some(others, 2)]), query, term)
    else:
        pairs = (
            rows(thesaurus, source, target) if kind == "thesaurus" else sorted(set(debian.nouns()))
        )
        for query, term in some(pairs, 5000):
            host.add("", term, query, term)
    return host


def write_pairs(path: Path, lang: str, pairs: list[Pair]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        short = (pair for pair in dict.fromkeys(pairs) if max(map(len, pair)) <= 400)
        csv.writer(file).writerows([("en", lang), *short])


def write_dictionaries(
    folder: Path, lang: str, debian: Debian, thesaurus: Path, lists: Path
) -> None:
    """Writes what tells the right translations, and the part of it that serves as background."""
    known, background = folder / "known", folder / "background"
    known.mkdir(parents=True, exist_ok=True)
    background.mkdir(exist_ok=True)
    pairs = [pair for pair in debian.messages(lang) if len(pair[0].split()) <= 25]
    if lang in ("fr", "it", "ru", "zh"):
        write_pairs(background / "strings.csv", lang, list(debian.messages(lang, "gimp*")))
    pairs += [(english[0], own[0]) for english, own in debian.descriptions(lang)][:15000]
    pairs += [pair for sentences in debian.sentences(lang) for pair in sentences][:25000]
    pairs += [names for names, _ in debian.things(lang)] + rows(thesaurus, "en", lang)
    if (listed := lists / f"en-{lang}.tsv").exists():
        words = [line.split("\t") for line in listed.read_text(encoding="utf-8").splitlines()]
        pairs += [(english, own) for english, own in words if english != own]
    write_pairs(known / "texts.csv", lang, pairs)
    files = [debian.share / f"dictd/freedict-{name}.dict.dz" for name in FREEDICT.get(lang, [])]
    for at, file in enumerate([debian.share / "trans/de-en"] if lang == "de" else files):
        for place in (known, background) if at == 0 else (known,):
            for part in file.parent.glob(file.name.split(".")[0] + "*"):
                (place / part.name).unlink(missing_ok=True)
                (place / part.name).symlink_to(part.resolve())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder to write")
    parser.add_argument("thesaurus", type=Path, help="a TSV table with a column for each language")
    parser.add_argument("lists", type=Path, help="a folder of pairs of words, named like en-fr.tsv")
    parser.add_argument(
        "--mirror", required=True, help="the URL of a Debian release, up to dists/bookworm"
    )
    args = parser.parse_args()
    debian, languages = Debian(args.output / "debian", args.mirror), set()
    for group, names in (("fit", FIT), ("unseen", UNSEEN)):
        for name in names.split():
            rng = random.Random(name)
            make_host(name, debian, args.thesaurus, rng).write(args.output / group / name, rng)
            languages.update(name.split("-")[1:])
    for lang in sorted(languages - {"en"}):
        folder = args.output / "dictionaries" / "-".join(sorted(["en", lang]))
        write_dictionaries(folder, lang, debian, args.thesaurus, args.lists)


if __name__ == "__main__":
    main()
