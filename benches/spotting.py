"""Measures how well terms are found in inflected text, on a language's gettext catalogues.

The translations of one or two English words are the terms. One is expected in a longer message if
the English has those words. A find is unconfirmed if it is inexact, and the English has no word
that starts as one of the term's does. Those are the ones to read for false alarms.
"""

import argparse
import gettext
import json
import random
import re
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

SEGMENTS = 2000


def messages(folder: Path) -> list[tuple[str, str]]:
    found = set()
    for path in folder.rglob("*.mo"):
        with path.open("rb") as file:
            catalogue: dict[object, str] = vars(gettext.GNUTranslations(file))["_catalog"]
        for key, text in catalogue.items():
            if isinstance(key, str):
                sides = (key.split("\x04")[-1], text)
                en, own = (" ".join(re.sub(r"\([~_]\w\)|[~_]", "", s).split()) for s in sides)
                found.add((en.lower(), own))
    return sorted(pair for pair in found if pair[0] and pair[0] != pair[1].lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("termbridge")
    parser.add_argument("lang")
    parser.add_argument("folder", type=Path, help="it has the language's .mo files")
    parser.add_argument("--show", type=int, default=0, help="print so many unconfirmed finds")
    args = parser.parse_args()
    pairs, rng = messages(args.folder), random.Random(0)
    meanings: dict[str, set[str]] = {}
    for en, own in pairs:
        if re.fullmatch(r"[a-z]{4,}( [a-z]{4,})?", en) and own.replace(" ", "").isalpha():
            meanings.setdefault(own.lower(), set()).add(en)
    terms = sorted(meanings)
    numbers: dict[str, set[int]] = {}
    for number, term in enumerate(terms):
        for en in meanings[term]:
            numbers.setdefault(en, set()).add(number)
    segments = [(en, re.sub(r"[\"'+()]|(^| )-", " ", own)) for en, own in pairs]
    segments = [pair for pair in segments if 5 <= len(pair[0].split()) <= 20 and pair[1].strip()]
    segments = rng.sample(segments, min(SEGMENTS, len(segments)))

    with tempfile.TemporaryDirectory() as scratch:
        index, table, queries = (Path(scratch, name) for name in ("i.tb", "a.csv", "q.txt"))
        rows = "".join(f"{term},t{number}\n" for number, term in enumerate(terms))
        table.write_text(f"{args.lang},la\n{rows}", encoding="utf-8")
        queries.write_text("".join(f"{own}\n" for _, own in segments), encoding="utf-8")
        build = ["build", index, table, "--model=none", "--no-adapt"]
        expand = ["expand", index, f"--from={args.lang}", "--to=la", "--approved-only"]
        for command in (build, [*expand, "--format=jsonl", "--input", queries]):
            done = subprocess.run([args.termbridge, *command], capture_output=True, check=True)

    expected = recalled = finds = 0
    unconfirmed = []
    for (en, _), line in zip(segments, done.stdout.splitlines(), strict=True):
        words, found = re.findall("[a-z]+", en), set()
        for span in json.loads(line)["spans"]:
            approved = [one for one in span["alternatives"] if one["basis"] == "approved"]
            # A search also mends typos, and spotting does not.
            if any(one["basis"] == "corrected" for one in span["alternatives"]):
                continue
            own = [int(one["text"][1:]) for one in approved]
            found.update(own)
            finds += bool(own)
            starts = {w[:4] for n in own for meaning in meanings[terms[n]] for w in meaning.split()}
            is_exact = any(terms[n] == span["text"].lower() for n in own)
            if own and not is_exact and not any(word[:4] in starts for word in words):
                unconfirmed.append(f"{span['text']}={terms[own[0]]}")
        phrases = {*words, *(f"{a} {b}" for a, b in pairwise(words))}
        for phrase in phrases & numbers.keys():
            expected += 1
            recalled += bool(numbers[phrase] & found)
    print(f"{args.lang}: recall {recalled / expected:.3f} of {expected}", end=", ")
    print(f"unconfirmed {len(unconfirmed) / finds:.3f} of {finds}")
    print(*rng.sample(unconfirmed, min(args.show, len(unconfirmed))), sep=", ")


if __name__ == "__main__":
    main()
