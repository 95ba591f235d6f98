"""Fits src/corpus/mine/weights.json on gettext catalogues, and tests it on languages left out.

A short message that also occurs inside longer ones is a term, and its own translations are the
answers. The short message is taken out of the corpus. It needs numpy, and a termbridge that is
built with `--features fit`.
"""

import argparse
import json
import random
import re
import struct
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

# The source, the target and the number of segments.
FITTED = [
    ("en", "de", 12000),
    ("en", "es", 12000),
    ("en", "ru", 12000),
    ("en", "zh_CN", 12000),
    ("en", "ja", 6000),
    ("en", "pl", 3000),
    ("en", "tr", 6000),
    ("en", "el", 3000),
    ("en", "ar", 3000),
    ("en", "nl", 1000),
    ("en", "pt_BR", 1000),
    ("de", "en", 3000),
    ("es", "en", 6000),
]
TESTED = [("en", "it", 8000), ("en", "uk", 3000), ("en", "ko", 6000)]
ENCODERS = ["labse", "minilm"]
# The most terms of one word, and of several, from a corpus. Extraction gives about this mix.
TERMS = [150, 450]
LONGEST_TERM = 4
# The least share of a term's segments that must have its answer. Below it the translators mostly
# chose other words, which may be right too, so the answer would mislead the fit.
ATTESTED = 0.5
PENALTY = 0.3
ROUNDS = 25

Pair = tuple[str, str]
Row = dict[str, Any]


def catalogue(path: Path) -> Iterator[Pair]:
    data = path.read_bytes()
    order = "<" if data[0] == 0xDE else ">"
    count, *tables = struct.unpack_from(order + "3I", data, 8)
    for number in range(count):
        places = (struct.unpack_from(order + "2I", data, at + 8 * number) for at in tables)
        source, target = (data[at : at + size].decode(errors="replace") for size, at in places)
        if source and "\ufffd" not in source + target:
            yield clean(source.split("\x04")[-1]), clean(target)


def clean(message: str) -> str:
    """The singular, without markup, shortcut marks or a label's closing punctuation."""
    bare = re.sub(r"<[^>]*>|[(（][_&]\w[)）]|[_&]", "", message.split("\0")[0])
    return " ".join(bare.split()).rstrip(" .:…：。")


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def are_forms(a: list[str], b: list[str]) -> bool:
    """Whether two phrases differ only in their spaces, or in their words' last letters."""
    stems = (max(3, len(x) - 3, len(y) - 3) for x, y in zip(a, b, strict=True))
    return "".join(a) == "".join(b) or (
        len(a) == len(b) and all(x[:n] == y[:n] for x, y, n in zip(a, b, stems, strict=True))
    )


def has(segment: str, phrase: list[str]) -> bool:
    own = words(segment)
    runs = (own[at : at + len(phrase)] for at in range(len(own)))
    return "".join(phrase) in "".join(own) or any(are_forms(run, phrase) for run in runs)


def make_task(locales: Path, source: str, target: str, size: int, folder: Path) -> None:
    paths = sorted(locales.glob(f"{target if source == 'en' else source}/LC_MESSAGES/*.mo"))
    if not paths:
        raise SystemExit(f"{locales} has no catalogue for {source}-{target}")
    found = {pair for path in paths for pair in catalogue(path) if all(map(words, pair))}
    pairs = sorted((a, b) if source == "en" else (b, a) for a, b in found)
    answers = defaultdict(list)
    for a, b in pairs:
        if re.fullmatch(r"[^\W\d]{2,}( [^\W\d]+)*", a) and len(a.split()) <= LONGEST_TERM:
            answers[a.lower()].append(words(b))

    chance = random.Random(folder.name)
    corpus = chance.sample(pairs, min(size, len(pairs)))
    beside = defaultdict(list)
    for a, b in corpus:
        own = re.findall(r"[\w'-]+|\S", a.lower())
        lengths = range(1, LONGEST_TERM + 1)
        for run in {" ".join(own[at : at + n]) for at in range(len(own)) for n in lengths}:
            if run in answers and run != a.lower():
                beside[run].append(b)
    terms = {}
    for is_phrase, most in enumerate(TERMS):
        kind = sorted(term for term in beside if (" " in term) == is_phrase)
        for term in chance.sample(kind, min(most, len(kind))):
            found_in = [any(has(b, answer) for answer in answers[term]) for b in beside[term]]
            terms[term] = {"answers": answers[term], "attested": sum(found_in) / len(found_in)}

    folder.mkdir(parents=True, exist_ok=True)
    kept = (f"{a}\t{b}\n" for a, b in corpus if a.lower() not in terms)
    (folder / "corpus.tsv").write_text("".join(kept), "utf-8")
    (folder / "terms.txt").write_text("\n".join(terms), "utf-8")
    (folder / "answers.json").write_text(json.dumps(terms), "utf-8")


def measure(args: argparse.Namespace, model: str, source: str, target: str, size: int) -> list[Row]:
    """Each term whose answer some segment has, with its phrases and which of them are right."""
    folder = args.work / f"{source}-{target}-{size}"
    if not (folder / "answers.json").exists():
        make_task(args.locales, source, target, size, folder)
    if not (kept := folder / f"{model}.jsonl").exists():
        command = [args.termbridge, "mine", folder / "corpus.tsv", "--input", folder / "terms.txt"]
        flags = ["--from", source, "--to", target.replace("_", "-"), "--model", model, "--features"]
        kept.write_bytes(subprocess.check_output(command + flags))
    terms = json.loads((folder / "answers.json").read_text("utf-8"))
    rows = [row | terms[row["term"]] for row in map(json.loads, kept.read_bytes().splitlines())]
    rows = [row for row in rows if row["attested"] > 0]
    for row in rows:
        right = [
            phrase["lemmas"]
            for phrase in row["phrases"]
            if any(are_forms(words(phrase["text"]), answer) for answer in row["answers"])
        ]
        row["right"] = [phrase["lemmas"] in right for phrase in row["phrases"]]
    return rows


@dataclass
class Table:
    """A row for each term, and a column for each phrase. The last column is "none of these"."""

    features: np.ndarray
    is_used: np.ndarray
    is_right: np.ndarray

    def shares(self, weights: np.ndarray) -> np.ndarray:
        odds = np.where(self.is_used, self.features @ weights, -np.inf)
        odds = np.exp(odds - odds.max(1, keepdims=True))
        shares: np.ndarray = odds / odds.sum(1, keepdims=True)
        return shares


def tabulate(rows: list[Row], names: list[str]) -> Table:
    """Each feature stands twice: as it is, and times the scarcity of the term."""
    shape = (len(rows), max(len(row["phrases"]) for row in rows) + 1)
    features = np.zeros((*shape, 2 * len(names)))
    is_used, is_right = np.zeros(shape, bool), np.zeros(shape, bool)
    for at, row in enumerate(rows):
        count = len(row["phrases"])
        values = [[phrase["features"][name] for name in names] for phrase in row["phrases"]]
        features[at, :count] = np.kron(values, [1, row["segments"] ** -0.5])
        is_used[at, :count], is_right[at, :count] = True, row["right"]
        is_used[at, -1], is_right[at, -1] = True, not any(row["right"])
    return Table(features, is_used, is_right)


def fit(table: Table) -> np.ndarray:
    """Maximises the likelihood of the right phrases, by damped Newton steps."""
    size = table.features.shape[2]
    weights, flat = np.zeros(size), table.features.reshape(-1, size)
    for _ in range(ROUNDS):
        shares = table.shares(weights)
        wanted = shares * table.is_right
        wanted /= wanted.sum(1, keepdims=True)
        slope = flat.T @ (wanted - shares).ravel() - PENALTY * weights
        means = np.einsum("tp,tpf->tf", shares, table.features)
        curvature = (flat.T * shares.ravel()) @ flat - means.T @ means + PENALTY * np.eye(size)
        weights += 0.7 * np.linalg.solve(curvature, slope)
    return weights


def report(label: str, rows: list[Row], names: list[str], weights: np.ndarray) -> None:
    firsts = []
    for row, shares in zip(rows, tabulate(rows, names).shares(weights), strict=True):
        lemmas = [phrase["lemmas"] for phrase in row["phrases"]]
        best = np.argmax(row["sums"] or shares[: len(lemmas)])
        share = sum(shares[at] for at, own in enumerate(lemmas) if own == lemmas[best])
        firsts.append((share, row["right"][best]))
    segments = np.array([row["segments"] for row in rows])
    for kind, is_kind in [("all", segments > 0), ("once or twice", segments <= 2)]:
        confidence, right = np.array(firsts)[is_kind].T
        gaps = np.bincount((10 * confidence).astype(int).clip(0, 9), confidence - right)
        sure = right[confidence >= 0.9]
        print(
            f"{label}, {kind}: {len(right)} terms, P@1 {right.mean():.3f},",
            f"mean confidence {confidence.mean():.3f},",
            f"calibration error {abs(gaps).sum() / len(right):.3f},",
            f"{sure.sum():.0f} right of {len(sure)} at 0.9 or more",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locales", type=Path, help="a folder of LANG/LC_MESSAGES/*.mo")
    parser.add_argument("work", type=Path, help="keeps corpora and features for the next run")
    parser.add_argument("--termbridge", default="target/release/termbridge")
    parser.add_argument("--output", type=Path, default=Path("src/corpus/mine/weights.json"))
    args = parser.parse_args()
    fitted, tested = (
        {
            model: [row for corpus in corpora for row in measure(args, model, *corpus)]
            for model in ["none", *ENCODERS]
        }
        for corpora in (FITTED, TESTED)
    )
    for by_model in (fitted, tested):
        by_model["other"] = [row for model in ENCODERS for row in by_model[model]]
    names, output = list(fitted["none"][0]["phrases"][0]["features"]), {}
    for model, rows in fitted.items():
        usual = [row for row in rows if row["attested"] >= ATTESTED]
        weights = fit(tabulate(usual, names)).round(3)
        print(f"{model}: fitted on {len(usual)} terms")
        report(f"{model}, languages left out", tested[model], names, weights)
        pairs = zip(names, weights.reshape(-1, 2).tolist(), strict=True)
        output[model] = {name: pair for name, pair in pairs if any(pair)}
    # A line for each feature.
    text = re.sub(r"\[\s+(\S+)\s+(\S+)\s+\]", r"[\1 \2]", json.dumps(output, indent=2))
    args.output.write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
