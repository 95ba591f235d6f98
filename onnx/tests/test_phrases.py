"""The phrase encoders on a toy corpus, from preparation to the Rust encoder."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from gensim.models.fasttext import load_facebook_vectors

from termbridge_onnx.command import encode, termbridge
from termbridge_onnx.phrases import embeddings
from termbridge_onnx.phrases.encoders import TreeFree
from termbridge_onnx.phrases.examples import END, MARKER, START, wrapped
from termbridge_onnx.phrases.export import best_encoder, export, word_model
from termbridge_onnx.phrases.files import read_lines, read_pairs, read_vectors, write_pairs
from termbridge_onnx.phrases.prepare import Lemmatiser, prepare, seeds
from termbridge_onnx.phrases.settings import KINDS, PAPER, SMALL
from termbridge_onnx.phrases.train import has_risen, train

NOUNS = {"blade": "pale", "hub": "moyeu", "tower": "mât", "brake": "frein", "shaft": "arbre"}
TOY = replace(SMALL, outputs=24, decoder_width=16, batch=20, epochs=2, negatives=8)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work, rng = tmp_path_factory.mktemp("work"), random.Random(1)
    picks = [rng.sample(sorted(NOUNS), 3) for _ in range(200)]
    texts = {
        "en": [f"The {a} {b} is on the {c}s." for a, b, c in picks] + ["A zebra is."],
        "fr": [f"Le {NOUNS[b]} d’{NOUNS[a]} est sur le {NOUNS[c]}." for a, b, c in picks],
    }
    for lang, sentences in texts.items():
        (work / f"{lang}.raw.txt").write_text(" ".join(sentences), encoding="utf-8")
        prepare(work, lang, work / f"{lang}.raw.txt", "none", 100)
    raw = [embeddings.skip_gram(work, lang, 5) for lang in texts]
    dictionary = write_pairs(work / "dictionary.tsv", NOUNS.items())
    outs = ["--out-source", work / "en.vec", "--out-target", work / "fr.vec"]
    termbridge("map", *raw, *outs, "--dictionary", dictionary, "--method", "orthogonal")
    return work


def mapped(work):
    return {lang: work / f"{lang}.vec" for lang in ("en", "fr")}


def test_preparation_splits_lemmatises_and_drops_words_seen_once(work):
    lines = read_lines(work / "en.txt")
    assert len(lines) == 201
    assert lines[-1] == "be"
    assert Lemmatiser(work, "en")("The Blades") == ["the", "blade"]
    assert Lemmatiser(work, "fr")("d'arbre") == ["de", "arbre"]
    assert "blade hub" in read_lines(work / "en.phrases.txt")


def test_seeds_lose_the_words_of_the_references(work):
    reference = write_pairs(work / "reference.tsv", [("Blades tip", "frein")])
    kept = read_pairs(seeds(work, ["en", "fr"], work / "dictionary.tsv", [reference]))
    assert [source for source, _ in kept] == ["hub", "tower", "shaft"]


def test_tree_free_is_equation_3_and_minds_word_order():
    encoder = TreeFree(1, 1)
    numbers = {"left": ([2], 0.1), "right": ([-1], 0.2), "join": ([0.5, 3], -0.3)}
    for name, (weights, bias) in numbers.items():
        state = {"weight": torch.tensor([weights]), "bias": torch.tensor([bias])}
        getattr(encoder, name).load_state_dict(state)
    # For the words 0.5 and -1, the left halves are tanh(1.1) and tanh(-1.9), and the second
    # word's neighbour is tanh(-0.3).
    first = math.tanh(0.5 * 0 + 3 * math.tanh(1.1) - 0.3)
    second = math.tanh(0.5 * math.tanh(-0.3) + 3 * math.tanh(-1.9) - 0.3)
    words = torch.tensor([[[0.5], [-1.0]]])
    assert encoder(words).item() == pytest.approx(first + second, abs=1e-6)
    assert abs(encoder(words.flip(1)).item() - (first + second)) > 0.01


def test_a_wrapped_sentence_has_the_marker_on_both_sides():
    assert wrapped((0, 1, 2), 1, 2) == [START, 4, MARKER, 5, MARKER, 6, END]


def test_training_stops_after_three_rises_in_a_row():
    assert has_risen([5, 1, 2, 3, 4], 3)
    assert not has_risen([1, 2, 3], 3)
    assert not has_risen([1, 2, 1, 3, 4], 3)


@pytest.mark.parametrize("kind", KINDS)
def test_the_loss_falls_and_rust_matches_pytorch(work, tmp_path, kind):
    checkpoint = tmp_path / "state.pt"
    losses = train(work, mapped(work), kind, checkpoint, TOY)
    assert losses[2] < losses[1] < losses[0]

    words, table = read_vectors(work / "en.vec")
    forms = ["Blades", "hub", "is", "the", "towers", "brake", "on"]
    rows = [words.index(lemma) for lemma in Lemmatiser(work, "en")(" ".join(forms))]
    phrases = [" ".join(forms[:length]) for length in range(1, 8)]
    found = encode(export(checkpoint, tmp_path / "model"), "en", [*phrases, "zebra"])
    assert found.pop() is None
    encoder = best_encoder(checkpoint)
    for length, vector in enumerate(found, 1):
        expected = encoder(torch.from_numpy(table[rows[:length]])[None])[0].detach()
        np.testing.assert_allclose(vector, expected, atol=1e-4, rtol=0)


def test_a_resumed_run_is_an_unbroken_one(work, tmp_path):
    # The paper's full softmax, with no bridge to the decoders.
    settings = replace(PAPER, outputs=16, decoder_width=16, sentences_per_phrase=2, epochs=2)
    unbroken = train(work, mapped(work), "tf-rnn", tmp_path / "a.pt", settings)
    train(work, mapped(work), "tf-rnn", tmp_path / "b.pt", replace(settings, epochs=1))
    assert train(work, mapped(work), "tf-rnn", tmp_path / "b.pt", settings) == pytest.approx(
        unbroken
    )
    with pytest.raises(ValueError, match="other settings"):
        train(work, mapped(work), "cnn", tmp_path / "b.pt", settings)


def test_a_fasttext_model_gives_unseen_words_a_vector(work, tmp_path, monkeypatch):
    monkeypatch.setattr(embeddings, "BUCKETS", 2000)
    vectors, model = embeddings.fasttext(work, "en", 2), work / "en.fasttext.bin"
    unseen = tmp_path / "unseen.vec"
    unseen.write_text("bladeless 1 0\n")
    termbridge("vectors", unseen, model, "--output", tmp_path / "both.vec")
    found = read_vectors(tmp_path / "both.vec")[1][0, 2:]
    expected = load_facebook_vectors(str(model))["bladeless"]
    assert found @ expected / np.linalg.norm(found) / np.linalg.norm(expected) > 0.9999

    folder = word_model(tmp_path / "model", work, {"en": vectors}, "--subwords", f"en={model}")
    guessed, blade, hub = np.array(encode(folder, "en", ["bladeless", "blade", "hub"]))
    assert guessed @ blade > guessed @ hub
