"""Makes a task folder for `termbridge-fit`, from gettext catalogues, a table or Ding's dictionary.

The folder's name ends in its two languages, as in office-en-ja. Catalogues give their short
messages, which are full of near-duplicates. A table is TSV with a column for each language.
"""

import argparse
import csv
import gettext
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

MOST_WORDS = 6


def messages(paths: list[Path]) -> Iterator[tuple[str, str]]:
    for path in paths:
        with path.open("rb") as file:
            catalogue: dict[object, str] = vars(gettext.GNUTranslations(file))["_catalog"]
        for key, text in catalogue.items():
            if not isinstance(key, str):
                continue
            sides = (re.sub(r"\([~_]\w\)|[~_]", "", side) for side in (key.split("\x04")[-1], text))
            source, target = (" ".join(side.split()).rstrip(":：.… ") for side in sides)
            is_term = re.fullmatch(r"[A-Za-z][\w ,'()/-]{2,}", source) and not source.isupper()
            if is_term and len(source.split()) <= MOST_WORDS and source.lower() != target.lower():
                yield source, target


def rows(path: Path, source: str, target: str) -> Iterator[tuple[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield row[source], row[target]


def ding(path: Path) -> Iterator[list[tuple[list[str], list[str]]]]:
    """Each entry of the dictionary: its phrases, each with its English and its German synonyms."""

    def synonyms(cell: str) -> list[str]:
        bare = re.sub(r"\{.*?\}|\[.*?\]|\(.*?\)|<.*?>", " ", cell)
        words = (phrase.split() for phrase in bare.split(";"))
        return [" ".join(own) for own in words if 0 < len(own) <= MOST_WORDS]

    for line in path.read_text(encoding="utf-8").splitlines():
        german, _, english = line.partition(" :: ")
        cells = zip(english.split(" | "), german.split(" | "), strict=False)
        phrases = ((synonyms(en), synonyms(de)) for en, de in cells)
        yield [phrase for phrase in phrases if all(phrase)]


def translations(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Each source with its targets. Of spellings that differ in case alone, the first is kept."""
    spelt: tuple[dict[str, str], dict[str, str]] = ({}, {})
    found: dict[str, list[str]] = {}
    for pair in sorted({pair for pair in pairs if all(pair)}):
        source, target = (spelt[at].setdefault(pair[at].lower(), pair[at]) for at in (0, 1))
        found.setdefault(source, []).append(target)
    return found


def save(folder: Path, files: dict[str, set[str]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        text = "".join(f"{line}\n" for line in sorted(lines))
        (folder / name).write_text(text, encoding="utf-8")


def write(folder: Path, right: dict[str, list[str]], size: int, stored: list[float]) -> None:
    rng = random.Random(folder.name)
    asked = rng.sample(sorted(right), min(size, len(right)))
    sources = {query for query in asked if rng.random() < stored[0]}
    targets = {right[query][0] for query in asked if rng.random() < stored[1]}
    gold = sorted({(query, term) for query in asked for term in right[query] if term in targets})
    answerable = {query for query, _ in gold}
    files = {
        "source.txt": sources,
        "target.txt": targets,
        "queries.txt": answerable,
        "absent.txt": set(asked) - answerable,
        "lookup-gold.tsv": {"\t".join(pair) for pair in gold},
        "align-gold.tsv": {"\t".join(pair) for pair in gold if pair[0] in sources},
    }
    save(folder, files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=Path, nargs="+", help="catalogues (.mo), a .tsv, or Ding")
    parser.add_argument("--size", type=int, default=1500, help="the most pairs")
    chances = "the chances that a pair's source and its target are in the lists"
    parser.add_argument("--stored", type=float, nargs=2, default=[0.65, 0.82], help=chances)
    args = parser.parse_args()
    *_, source, target = args.folder.name.split("-")
    first: Path = args.files[0]
    if first.suffix == ".mo":
        pairs = messages(args.files)
    elif first.suffix == ".tsv":
        pairs = rows(first, source, target)
    else:
        phrases = ((en[0], de[0]) for entry in ding(first) for en, de in entry)
        pairs = ((en, de) if source == "en" else (de, en) for en, de in phrases)
    write(args.folder, translations(pairs), args.size, args.stored)


if __name__ == "__main__":
    main()
