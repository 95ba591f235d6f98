"""Measures `termbridge verify` beside plain string matching.

DATA is a folder with corpus.tsv and its terms in mine-gold.tsv, or a gettext catalogue, or a folder
of those. There the terms are the short messages that longer ones quote, and mostly translate alike.
--terms gives other terms, such as the accepted rows of a mined sheet.

A term's translation is swapped for another's in some segments, to count how many are found. A
sample of the findings on the untouched segments is written out, to be read for false alarms.
"""

import argparse
import gettext
import json
import random
import re
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Segment = tuple[str, str]
Termbase = dict[str, list[str]]
# The number of a segment, and a source term.
Finding = tuple[int, str]

SWAPS = 500
SAMPLE = 100
MOST_WORDS = 6
UNSPACED = {"ja", "ko", "th", "zh"}
# A message that starts or ends with one of these is no term.
LITTLE_WORDS = re.compile("a|an|the|to|of|in|on|at|as|by|for|from|with|and|or|not|no|is|are|do|all")


def read_pairs(path: Path) -> list[Segment]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [(source, target) for source, target in (line.split("\t") for line in lines)]


def read_catalogues(folder: Path) -> list[Segment]:
    found = set()
    for path in [folder] if folder.is_file() else folder.rglob("*.mo"):
        with path.open("rb") as file:
            catalogue: dict[object, str] = vars(gettext.GNUTranslations(file))["_catalog"]
        for key, text in catalogue.items():
            if isinstance(key, str) and key:
                sides = (key.split("\x04")[-1], text)
                en, own = (
                    " ".join(re.sub(r"\([~_&]\w\)|[~_]|&(?=\w)(?!\w+;)", "", s).split())
                    for s in sides
                )
                found.add((en, own))
    return sorted(pair for pair in found if pair[0] != pair[1] and all(pair))


def terms_in(source: str, termbase: Termbase) -> Iterator[str]:
    text = source.lower()
    words = list(re.finditer(r"\w+", text))
    for at, first in enumerate(words):
        phrases = (text[first.start() : last.end()] for last in words[at : at + MOST_WORDS])
        yield from (phrase for phrase in phrases if phrase in termbase)


def quoted_messages(segments: list[Segment], lengths: range) -> Termbase:
    """The short messages that three longer ones have, half of them with the same words' starts."""
    short: Termbase = {}
    for pair in segments:
        en, own = (side.lower().rstrip(":：.… ") for side in pair)
        words = en.split()
        if (
            len(words) in lengths
            and re.fullmatch("[a-z ]{4,}", en)
            and re.fullmatch(r"[\w '-]+", own)
        ):
            is_term = not any(LITTLE_WORDS.fullmatch(word) for word in (words[0], words[-1]))
            if is_term and own not in short.get(en, []):
                short.setdefault(en, []).append(own)
    agreed: dict[str, list[bool]] = {}
    for source, target in segments:
        for term in set(terms_in(source, short)):
            if len(source.split()) > len(term.split()):
                starts = ([word[:4] for word in own.split()] for own in short[term])
                agrees = any(all(start in target.lower() for start in own) for own in starts)
                agreed.setdefault(term, []).append(agrees)
    kept = (term for term, votes in agreed.items() if 3 <= len(votes) <= 2 * sum(votes))
    return {term: short[term] for term in sorted(kept)}


def string_matching(segments: list[Segment], termbase: Termbase) -> set[Finding]:
    """The source has a term as whole words, and the target has no translation of it anywhere."""
    return {
        (number, term)
        for number, (source, target) in enumerate(segments, 1)
        for term in terms_in(source, termbase)
        if source != target and not any(own.lower() in target.lower() for own in termbase[term])
    }


def swapped(
    segments: list[Segment], termbase: Termbase, lang: str, seed: int
) -> dict[int, Segment]:
    """Some segments by their numbers, each with one place changed. Its term may occur again."""
    rng, changed = random.Random(seed), dict[int, Segment]()
    translations = sorted({own for owns in termbase.values() for own in owns})
    edge = "" if lang.split("-")[0] in UNSPACED else r"\b"
    for number, (source, target) in rng.sample(list(enumerate(segments, 1)), len(segments)):
        terms = sorted(set(terms_in(source, termbase)))
        places = [
            (term, place)
            for term in terms
            if not any(term in other for other in terms if other != term)
            for own in termbase[term]
            for place in re.finditer(f"{edge}{re.escape(own)}{edge}", target, re.IGNORECASE)
        ]
        if places and len(changed) < SWAPS:
            term, place = rng.choice(places)
            other = rng.choice([own for own in translations if own not in termbase[term]])
            changed[number] = (source, target[: place.start()] + other + target[place.end() :])
    return changed


@dataclass
class Command:
    termbridge: str
    lang: str
    folder: Path

    def build(self, termbase: Termbase, model: str) -> None:
        table = self.folder / "terms.tsv"
        rows = (f"{term}\t{own}\n" for term, owns in termbase.items() for own in owns)
        table.write_text(f"en\t{self.lang}\n{''.join(rows)}", encoding="utf-8")
        build = [self.termbridge, "build", f"{self.folder}/terms.tb", str(table), "--no-adapt"]
        subprocess.run([*build, f"--model={model}"], capture_output=True, check=True)

    def verify(self, segments: list[Segment]) -> tuple[dict[Finding, str], float]:
        """Each finding with what was written instead, and the seconds of CPU time."""
        path = self.folder / "segments.tsv"
        path.write_text("".join(f"{a}\t{b}\n" for a, b in segments), encoding="utf-8")
        verify = [self.termbridge, "verify", f"{self.folder}/terms.tb", str(path), "--format=jsonl"]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run([*verify, "--from=en", f"--to={self.lang}"], capture_output=True)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        if done.returncode not in (0, 3):
            raise SystemExit(done.stderr.decode())
        findings = map(json.loads, done.stdout.splitlines())
        return {(one["segment"], one["term"]): one["found"] or "" for one in findings}, seconds


def measure(
    command: Command, segments: list[Segment], termbase: Termbase, out: Path | None, seed: int
) -> None:
    changed = swapped(segments, termbase, command.lang, seed)
    numbers = list(changed)
    print(f"{command.lang}: {len(termbase)} terms, {len(segments)} segments")
    checks: dict[str, Callable[[list[Segment]], dict[Finding, str]]] = {
        "termbridge": lambda some: command.verify(some)[0],
        "strings": lambda some: dict.fromkeys(string_matching(some, termbase), ""),
    }
    for name, check in checks.items():
        untouched = check(segments)
        after = {(numbers[at - 1], term) for at, term in check(list(changed.values()))}
        found = {number for number, _ in after - untouched.keys()}
        print(f"  {name}: {len(found)} of {len(changed)} swaps; {len(untouched)} other findings")
        if out:
            sample = random.Random(seed).sample(sorted(untouched), min(SAMPLE, len(untouched)))
            rows = [
                (term, " | ".join(termbase[term]), untouched[number, term], *segments[number - 1])
                for number, term in sample
            ]
            missed = [changed[number] for number in numbers if number not in found]
            out.mkdir(parents=True, exist_ok=True)
            for kind, lines in (
                ("findings", map("\t".join, rows)),
                ("missed", map("\t".join, missed)),
            ):
                text = "".join(f"{line}\n" for line in lines)
                (out / f"{command.lang}-{name}-{kind}.tsv").write_text(text, encoding="utf-8")


def measure_scale(command: Command, segments: list[Segment], size: int) -> None:
    """Each segment is two at random, so that none repeats."""
    rng = random.Random(0)
    pairs = (rng.sample(segments, 2) for _ in range(10 * size))
    many = [(f"{a[0]} {b[0]}", f"{a[1]} {b[1]}") for a, b in pairs]
    few, all_ = (command.verify(many[:count])[1] for count in (size, 10 * size))
    print(f"CPU time: {few:.1f} s for {size}, {all_:.1f} s for {10 * size}: {all_ / few:.1f} times")


def measure_speed(command: Command, segments: list[Segment], size: int) -> None:
    """Times one catalogue beside `msgfmt --check`, by the best of five runs each."""
    header = f"Language: {command.lang}\nContent-Type: text/plain; charset=UTF-8\n"
    entries = [("", header), *list(dict(segments).items())[:size]]
    quoted = ([json.dumps(side, ensure_ascii=False) for side in entry] for entry in entries)
    path = command.folder / "all.po"
    path.write_text("".join(f"msgid {a}\nmsgstr {b}\n\n" for a, b in quoted), encoding="utf-8")
    verify = [command.termbridge, "verify", f"{command.folder}/terms.tb", str(path), "--no-model"]

    def seconds(line: list[str], codes: tuple[int, ...]) -> float:
        start = time.perf_counter()
        done = subprocess.run(line, capture_output=True)
        if done.returncode not in codes:
            raise SystemExit(done.stderr.decode())
        return time.perf_counter() - start

    msgfmt = ["msgfmt", "--check", "-o", f"{command.folder}/all.mo", str(path)]
    peer = min(seconds(msgfmt, (0,)) for _ in range(5))
    print(f"{len(entries) - 1} segments: msgfmt takes {peer:.3f} s")
    for flags in ([], ["--consistency"]):
        own = min(seconds([*verify, *flags], (0, 3)) for _ in range(5))
        print(f"  {' '.join(['verify', *flags])}: {own:.3f} s, {own / peer:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("termbridge")
    parser.add_argument("lang", help="the language of the translations, which are from English")
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="none")
    parser.add_argument("--single-words", action="store_true", help="as a catalogue's terms")
    parser.add_argument("--samples", type=Path, help="a folder for findings, and missed swaps")
    parser.add_argument("--seed", type=int, default=1, help="of the swaps and the samples")
    parser.add_argument("--scale", type=int, help="time so many segments, and ten times as many")
    parser.add_argument("--speed", type=int, help="time so many segments beside msgfmt")
    parser.add_argument("--terms", type=Path, help="a TSV file of terms and their translations")
    args = parser.parse_args()
    if (args.data / "corpus.tsv").exists():
        segments, termbase = read_pairs(args.data / "corpus.tsv")[1:], Termbase()
        for term, own in read_pairs(args.data / "mine-gold.tsv"):
            termbase.setdefault(term, []).append(own)
    else:
        segments = read_catalogues(args.data)
        termbase = quoted_messages(segments, range(1, 2) if args.single_words else range(2, 5))
    if args.terms:
        termbase = {term.lower(): [own] for term, own in read_pairs(args.terms)}
    with tempfile.TemporaryDirectory() as folder:
        command = Command(args.termbridge, args.lang, Path(folder))
        command.build(termbase, args.model)
        if args.speed:
            measure_speed(command, segments, args.speed)
        elif args.scale:
            measure_scale(command, segments, args.scale)
        else:
            measure(command, segments, termbase, args.samples, args.seed)


if __name__ == "__main__":
    main()
