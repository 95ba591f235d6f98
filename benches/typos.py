"""Fits the weights of src/index/matching/typos.rs, and tests them on the pairs that were left out.

Typos are the real misspellings of codespell's dictionary.txt. Near-words are two words of a word
list that differ as little. The two count as equally common. It needs numpy and tokenizers.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

EDITS = ["swap", "doubling", "added", "missing", "wrong", "at the start", "at the end"]
VOCABULARY = ["one token", "more tokens"]
SHORTEST = 6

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


def fit(rows: np.ndarray, labels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    weights = np.zeros(rows.shape[1])
    for _ in range(25):
        p = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (counts * p * (1 - p))) @ rows + 1e-4 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (counts * (labels - p)) - 1e-4 * weights)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("misspellings", type=Path)
    parser.add_argument("words", type=Path)
    parser.add_argument("tokenizers", nargs="+", help="the tokenizer.json of each model")
    args = parser.parse_args()
    words = {w for w in args.words.read_text("utf-8").split() if w.isalpha() and w.islower()}
    listed = (line.split("->") for line in args.misspellings.read_text("utf-8").splitlines())
    typos = [(typed, meant) for typed, meant in listed if meant in words and typed not in words]
    tokenizers = [Tokenizer.from_file(path) for path in args.tokenizers]

    table = []
    for label, pairs in enumerate([near_words(words), typos]):
        for pair in pairs:
            if len(pair[0]) >= SHORTEST and (features := edit(*pair)):
                is_tested = zlib.crc32(pair[1].encode()) % 2
                for tokenizer in tokenizers:
                    typed, meant = (
                        len(tokenizer.encode(w, add_special_tokens=False)) for w in pair
                    )
                    more = np.clip(typed - meant, -2, 2)
                    table.append([label, is_tested, *features, typed == 1, more])
    data = np.array(table, dtype=float)
    labels, tested = data[:, 0], data[:, 1] == 1
    counts = np.where(labels == 1, 1 / labels.sum(), 1 / (1 - labels).sum())
    print(labels.sum() // len(tokenizers), "typos,", (1 - labels).sum() // len(tokenizers), "words")
    for names in [EDITS, EDITS + VOCABULARY]:
        rows = data[:, 2 : 2 + len(names)]
        weights = fit(rows[~tested], labels[~tested], counts[~tested])
        print({name: round(float(weight), 1) for name, weight in zip(names, weights, strict=True)})
        is_evident = rows[:, -1] >= 2 if len(names) > len(EDITS) else False
        taken = (rows @ weights >= 0) & ((rows[:, EDITS.index("wrong")] == 0) | is_evident)
        shares = [taken[tested & (labels == label)].mean() for label in (1, 0)]
        print("taken for typos: {:.2f} of typos, {:.2f} of words".format(*shares))


if __name__ == "__main__":
    main()
