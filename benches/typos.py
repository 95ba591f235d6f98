"""Fits the weights of src/index/matching/typos.rs, and tests them on the pairs that were left out.

Typos are the real misspellings of codespell's dictionary.txt. Near-words are two words of a word
list that differ as little. The two count as equally common. It needs numpy and tokenizers.
"""

import argparse
import json
import random
import subprocess
import zlib
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

EDITS = ["swap", "doubling", "added", "missing", "wrong", "at the start", "at the end"]
OF_MODEL = ["one token", "more tokens", "cosine"]
SHORTEST = 6
SAMPLE = 4000

Pair = tuple[str, str]


def edit(typed: str, meant: str) -> list[float] | None:
    shared = min(len(typed), len(meant))
    at = next((i for i in range(shared) if typed[i] != meant[i]), shared)
    longer, shorter = sorted([typed, meant], key=len, reverse=True)
    if len(typed) != len(meant):
        if longer[at + 1 :] != shorter[at:]:
            return None
        is_doubled = at > 0 and longer[at] == longer[at - 1]
        kind = "doubling" if is_doubled else "added" if longer is typed else "missing"
    elif typed[at + 1 :] == meant[at + 1 :]:
        kind = "wrong"
    elif typed[at + 2 :] == meant[at + 2 :] and typed[at : at + 2] == meant[at : at + 2][::-1]:
        kind = "swap"
    else:
        return None
    return [*(float(kind == name) for name in EDITS[:5]), at == 0, at == len(longer) - 1]


def near_words(words: set[str]) -> list[Pair]:
    groups: dict[str, set[str]] = {}
    for word in words:
        for at in range(len(word) + 1):
            groups.setdefault(word[:at] + word[at + 1 :], set()).add(word)
    pairs = {(a, b) for group in groups.values() for a in group for b in group if a != b}
    # Inflections are matched before typos are looked for.
    endings = ("s", "ed", "ing")
    return sorted(p for p in pairs if not any(word.endswith(endings) for word in p))


def fit(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    weights = np.zeros(rows.shape[1])
    for _ in range(25):
        p = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (p * (1 - p))) @ rows + 1e-4 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (labels - p) - 1e-4 * weights)
    return weights


def views(termbridge: str, model: Path, pairs: list[Pair]) -> np.ndarray:
    """What a model makes of each pair."""
    words = [word for pair in pairs for word in pair]
    command = [termbridge, "model", "encode", "-", "--model", str(model)]
    lines = subprocess.check_output(command, input="\n".join(words), text=True).splitlines()
    vectors = np.array([json.loads(line) for line in lines])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
    counts = np.array([len(tokenizer.encode(word, add_special_tokens=False)) for word in words])
    typed, meant = counts[::2], counts[1::2]
    cosines = (vectors[::2] * vectors[1::2]).sum(axis=1)
    return np.column_stack([typed == 1, np.clip(typed - meant, -2, 2), cosines])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("termbridge")
    parser.add_argument("misspellings", type=Path)
    parser.add_argument("words", type=Path)
    parser.add_argument("models", type=Path, nargs="+", help="the folder of each model")
    parser.add_argument("--tested", type=Path, help="write the pairs that were left out here")
    args = parser.parse_args()
    words = {w for w in args.words.read_text("utf-8").split() if w.isalpha() and w.islower()}
    listed = (line.split("->") for line in args.misspellings.read_text("utf-8").splitlines())
    typos = [(typed, meant) for typed, meant in listed if meant in words and typed not in words]

    pairs: list[Pair] = []
    for kind in [near_words(words), typos]:
        near = [pair for pair in kind if len(pair[0]) >= SHORTEST and edit(*pair)]
        pairs += random.Random(1).sample(near, SAMPLE)
    edits = np.array([edit(*pair) for pair in pairs], dtype=float)
    data = np.vstack([np.hstack([edits, views(args.termbridge, m, pairs)]) for m in args.models])
    labels = np.tile(np.repeat([0, 1], SAMPLE), len(args.models))
    tested = np.tile([zlib.crc32(meant.encode()) % 2 == 1 for _, meant in pairs], len(args.models))
    for names in [EDITS, EDITS + OF_MODEL]:
        rows = data[:, : len(names)]
        weights = fit(rows[~tested], labels[~tested])
        print({name: round(float(weight), 1) for name, weight in zip(names, weights, strict=True)})
        for least in [0.5, 0.9]:
            taken = rows @ weights >= np.log(least / (1 - least))
            shares = [taken[tested & (labels == label)].mean() for label in (1, 0)]
            print("from {}: {:.3f} of typos, {:.3f} of words".format(least, *shares))
    if args.tested:
        table = zip(pairs, labels, tested, strict=False)
        lines = (f"{a}\t{b}\t{label}\n" for (a, b), label, is_tested in table if is_tested)
        args.tested.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
