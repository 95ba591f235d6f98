"""Makes a task in which German terms are linked to English concepts of several terms each.

The second word of the folder's name says what a concept is: `synonyms` in Ding, whole `entries` of
Ding, or a noun of WordNet and its `kinds`. In the last two, a query's own translation is mostly
left out, as it is when names are linked to a classification.
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

from ranking_tasks import ding, save

MOST_TERMS = 30

# The English terms of a concept, and the German terms that mean it.
Concept = tuple[list[str], list[str]]


def withheld(terms: list[str], phrases: list[Concept], rng: random.Random) -> Concept:
    """A concept of these terms, with a few of its phrases as queries."""
    asked = rng.sample(phrases, min(len(phrases), rng.randint(1, 4)))
    hidden = {term for english, _ in asked if rng.random() < 0.6 for term in english}
    kept = [term for term in dict.fromkeys(terms) if term not in hidden]
    return kept[:MOST_TERMS], [german[0] for _, german in asked]


def kinds(wordnet: Path, phrases: list[Concept], rng: random.Random) -> Iterator[Concept]:
    """Each noun with those of its hyponyms that have none, and the German for some of them."""
    german = {term: own for english, own in phrases for term in english}
    terms: dict[str, list[str]] = {}
    hyponyms: dict[str, list[str]] = {}
    senses: dict[str, int] = {}
    for line in (wordnet / "data.noun").read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            synset, _, _, count, *rest = line.split(" | ")[0].split()
            terms[synset] = [word.replace("_", " ") for word in rest[: 2 * int(count, 16) : 2]]
            hyponyms[synset] = [rest[at + 1] for at, sign in enumerate(rest) if sign == "~"]
            senses.update({term: senses.get(term, 0) + 1 for term in terms[synset]})
    for synset, below in hyponyms.items():
        own = terms[synset] + [term for kind in below if not hyponyms[kind] for term in terms[kind]]
        known = [([term], german[term]) for term in own if term in german and senses[term] == 1]
        if below and known:
            yield withheld(own, known, rng)


def write(folder: Path, concepts: list[Concept], asked: float, rng: random.Random) -> None:
    """A tenth of the concepts is left out of the index, so that some queries have no answer."""
    stored = concepts[len(concepts) // 10 :]
    queries = {query for _, own in concepts if rng.random() < asked for query in own}
    gold = {(query, term) for terms, own in stored for query in own for term in terms}
    gold = {pair for pair in gold if pair[0] in queries}
    answerable = {query for query, _ in gold}
    listed = ([{"lang": "en", "text": term} for term in terms] for terms, _ in stored)
    files = {
        "source.txt": {query for query in sorted(queries) if rng.random() < 0.75},
        "target.txt": {term for terms, _ in stored for term in terms},
        "concepts.jsonl": {json.dumps({"terms": terms}) for terms in listed},
        "queries.txt": answerable,
        "absent.txt": queries - answerable,
        "lookup-gold.tsv": {"\t".join(pair) for pair in gold},
    }
    save(folder, files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="named like ding-kinds-de-en")
    parser.add_argument("ding", type=Path)
    parser.add_argument("--wordnet", type=Path, help="the folder that has data.noun")
    parser.add_argument("--size", type=int, default=2500, help="the most concepts")
    parser.add_argument("--least", type=int, default=3, help="the fewest terms of a concept")
    parser.add_argument("--asked", type=float, default=0.5, help="the share that has queries")
    args = parser.parse_args()
    rng, entries = random.Random(args.folder.name), list(ding(args.ding))
    concepts = [phrase for entry in entries for phrase in entry]
    if "-kinds-" in args.folder.name:
        concepts = list(kinds(args.wordnet, concepts, rng))
    elif "-entries-" in args.folder.name:
        # A German phrase that starts with a capital is mostly a noun, as terms are.
        nouns = ([own for own in entry if own[1][0][0].isupper()] for entry in entries)
        concepts = [withheld([t for en, _ in own for t in en], own, rng) for own in nouns]
    concepts = [own for own in concepts if len(own[0]) >= args.least]
    write(args.folder, rng.sample(concepts, min(args.size, len(concepts))), args.asked, rng)


if __name__ == "__main__":
    main()
