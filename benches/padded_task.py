"""Pads the two lists of a task with other phrases, to measure accuracy in a large index.

Each list's padding is one file of phrases, or gettext catalogues, whose short translations serve.
padding.txt lists what was added, since nothing is known of those phrases' partners.
"""

import argparse
import random
import shutil
from pathlib import Path

from ranking_tasks import messages, save


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def phrases(files: list[Path]) -> list[str]:
    if files[0].suffix != ".mo":
        return lines(files[0])
    translations = sorted({target for _, target in messages(files) if target})
    random.Random(1).shuffle(translations)
    return translations


def padded(terms: list[str], padding: list[str], barred: list[str], size: int) -> list[str]:
    """A query must not become a stored term, nor an answer gain a twin in another letter case."""
    taken = {term.casefold() for term in [*terms, *barred]}
    terms = terms + [phrase for phrase in padding if phrase.casefold() not in taken]
    if len(terms) < size:
        raise SystemExit(f"the padding gives only {len(terms)} terms")
    return sorted(terms[:size])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path)
    parser.add_argument("out", type=Path, help="a new folder for the padded task")
    parser.add_argument("--source", type=Path, nargs="+", required=True)
    parser.add_argument("--target", type=Path, nargs="+", required=True)
    parser.add_argument("--size", type=int, default=30_000)
    args = parser.parse_args()
    shutil.copytree(args.task, args.out, copy_function=shutil.copyfile)
    asked = lines(args.task / "queries.txt") + lines(args.task / "absent.txt")
    padding: set[str] = set()
    for name, files, barred in [("source", args.source, asked), ("target", args.target, [])]:
        own = lines(args.task / f"{name}.txt")
        terms = set(padded(own, phrases(files), barred, args.size))
        padding |= terms.difference(own)
        save(args.out, {f"{name}.txt": terms, "padding.txt": padding})


if __name__ == "__main__":
    main()
