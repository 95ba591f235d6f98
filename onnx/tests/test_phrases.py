"""The phrase encoders on a toy corpus, from preparation to the Rust encoder."""

import math
import random
import shutil
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import torch
from gensim.models.fasttext import load_facebook_vectors
from torch.nn.functional import normalize

from termbridge_onnx.command import encode, termbridge
from termbridge_onnx.phrases import choice, cooccurrence, embeddings
from termbridge_onnx.phrases.encoders import TreeFree
from termbridge_onnx.phrases.examples import END, MARKER, START, cropped, wrapped
from termbridge_onnx.phrases.experiments import Bench, phrase_table
from termbridge_onnx.phrases.export import export, load_encoder, word_model
from termbridge_onnx.phrases.files import (
    read_lines,
    read_pairs,
    read_vectors,
    unit,
    write_lines,
    write_pairs,
    write_vectors,
)
from termbridge_onnx.phrases.prepare import Lemmatiser, prepare, seeds
from termbridge_onnx.phrases.settings import KINDS, PAPER, SMALL, TIED, Recipe
from termbridge_onnx.phrases.train import has_risen, train
from termbridge_onnx.phrases.words import candidates, cross_validated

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
    encoder = load_encoder(checkpoint)
    for length, vector in enumerate(found, 1):
        expected = encoder(torch.from_numpy(table[rows[:length]])[None])[0].detach()
        np.testing.assert_allclose(vector, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("preset", [PAPER, TIED])
def test_a_resumed_run_is_an_unbroken_one(work, tmp_path, preset):
    # With no bridge to the decoders, and in the paper's preset a full softmax.
    settings = replace(preset, outputs=16, decoder_width=16, sentences_per_phrase=2, epochs=2)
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


def test_ppmi_finds_translations_from_contexts_alone(tmp_path):
    # Two samples of one language, in which each word has its own few neighbours.
    rng = random.Random(1)
    neighbours = [rng.sample(range(300), 6) for _ in range(300)]
    vectors = []
    for lang in ("a", "b"):
        heads = rng.choices(range(300), k=9000)
        rows = ([head, *rng.sample(neighbours[head], 3)] for head in heads)
        write_lines(tmp_path / f"{lang}.txt", (" ".join(f"{lang}{n}" for n in r) for r in rows))
        vectors.append(embeddings.ppmi(tmp_path, lang))
    pairs = [(f"a{n}", f"b{n}") for n in range(300)]
    assert cross_validated(vectors, pairs, pairs) > 0.9
    # Were an asked word among its own seeds, even a false dictionary would be given back.
    false = [(f"a{n}", f"b{(n + 1) % 300}") for n in range(300)]
    assert cross_validated(vectors, false, false) < 0.1


def test_ppmi_has_one_width_however_few_the_words():
    words, vectors = cooccurrence.word_vectors([["hub", "blade"], ["blade", "tip"], ["alone"]])
    assert words == ["blade", "hub", "tip", "alone"]
    assert vectors.shape == (4, cooccurrence.WIDTH)
    assert np.isfinite(vectors).all()
    assert vectors[1] @ vectors[2] == pytest.approx(1, abs=1e-4)


def test_a_context_keeps_the_phrase_in_its_place():
    assert cropped((0, 1, 2, 3, 4, 5, 6), 3, 4, 2) == ((1, 2, 3, 4, 5), 2, 3)
    assert cropped((0, 1, 2), 0, 2, 2) == ((0, 1, 2), 0, 2)
    assert cropped((0, 1, 2), 1, 2, 0) == ((0, 1, 2), 1, 2)


def test_tied_decoders_take_a_recurrent_encoder_from_its_start(tmp_path):
    # Translations have one vector, and the second language has each phrase the other way round.
    rng = np.random.default_rng(1)
    table = unit(rng.standard_normal((200, 32), np.float32))
    pairs = np.array([rng.choice(200, 2, replace=False) for _ in range(2100)])
    vectors = {}
    for lang, own in (("a", pairs[100:]), ("b", pairs[100:, ::-1])):
        for name in ("txt", "phrases.txt"):
            write_lines(tmp_path / f"{lang}.{name}", (f"w{x} w{y}" for x, y in own))
        write_lines(tmp_path / f"{lang}.lemmas.tsv", [])
        words = [f"w{number}" for number in range(200)]
        vectors[lang] = write_vectors(tmp_path / f"{lang}.vec", words, table)

    def found(encoder):
        unseen = torch.from_numpy(table[pairs[:100]])
        ours, theirs = (normalize(encoder(words)) for words in (unseen, unseen.flip(1)))
        return ((ours @ theirs.T).argmax(dim=1) == torch.arange(100)).sum().item()

    toy = replace(TIED, outputs=48, decoder_width=8, negatives=8, epochs=3, recurrent_rate=1e-2)
    tied, untied = tmp_path / "tied.pt", tmp_path / "untied.pt"
    train(tmp_path, vectors, "rnn", tied, toy)
    train(tmp_path, vectors, "rnn", untied, replace(toy, tied=False))
    assert found(load_encoder(tied, trained=False)) < 30
    assert found(load_encoder(untied)) < 50
    assert found(load_encoder(tied)) > 80


def test_the_untrained_encoder_is_the_one_that_training_starts_from(work, tmp_path):
    checkpoint = tmp_path / "state.pt"
    train(work, mapped(work), "lstm", checkpoint, replace(TOY, epochs=1, encoder_rate=0))
    first, best = (load_encoder(checkpoint, trained).state_dict() for trained in (False, True))
    torch.testing.assert_close(first, best)


def test_a_checkpoint_without_the_later_settings_goes_on(work, tmp_path):
    checkpoint = tmp_path / "state.pt"
    train(work, mapped(work), "cnn", checkpoint, replace(TOY, epochs=1))
    state = torch.load(checkpoint)
    for name in ("context", "tied", "translate_phrases", "recurrent_rate"):
        del state["run"][name]
    torch.save(state, checkpoint)
    assert len(train(work, mapped(work), "cnn", checkpoint, TOY)) == 3


def test_cmcbp_is_scored_with_the_whole_dictionary(work, tmp_path, capsys):
    for name in ("en.txt", "fr.txt", "en.lemmas.tsv", "fr.lemmas.tsv"):
        shutil.copy(work / name, tmp_path)
    pairs = [(f"{a} {b}", f"{NOUNS[b]} de {NOUNS[a]}") for a, b in combinations(NOUNS, 2)]
    gold = write_pairs(tmp_path / "lookup-gold.tsv", pairs)
    for name, side in zip(("source.txt", "target.txt"), zip(*pairs, strict=True), strict=True):
        write_lines(tmp_path / name, side)
    dictionary = write_pairs(tmp_path / "dictionary.tsv", [*NOUNS.items(), ("is", "est")])
    bench = Bench(tmp_path, ["en", "fr"], "none", 1)
    bench.prepare([work, work], dictionary, [gold])
    phrase_table(bench, {}, tmp_path)
    rows = (line.split("\t") for line in capsys.readouterr().out.splitlines())
    scores = {row[0]: row[-1] for row in rows}
    assert scores["CMCBP"] == "1.000"
    assert float(scores["CMCBP, without the references' words"]) < 0.5


def test_a_climb_comes_back_to_a_setting_and_scores_each_point_once(tmp_path):
    # The lower share helps only once the seeds have changed.
    scores = {(0.5, 50): 2, (0.25, 50): 1, (0.5, 2): 3, (0.25, 2): 4}
    score = choice.remembered(tmp_path / "s.tsv", lambda r: scores.pop((r.share, r.min_frequency)))
    options = {"share": (0.5, 0.25), "min_frequency": (50, 2)}
    for _ in range(2):
        assert choice.climb(Recipe(), options, score) == Recipe(share=0.25, min_frequency=2)


def test_joined_vectors_give_the_domain_its_share(tmp_path):
    domain = write_lines(tmp_path / "domain.vec", ["2 1", "hub 3", "blade -2"])
    general = write_lines(tmp_path / "general.vec", ["2 2", "blade 0 5", "hub 7 0"])
    words, table = read_vectors(embeddings.joined(tmp_path / "out.vec", domain, general, 0.36))
    assert words == ["hub", "blade"]
    np.testing.assert_allclose(table, [[0.6, 0.8, 0], [-0.6, 0, 0.8]], atol=1e-6)


def test_quoted_words_are_no_candidates_but_shared_ones_are(tmp_path):
    write_pairs(tmp_path / "en.counts.tsv", [("the", 9), ("blade", 5), ("rotor", 5)])
    write_lines(tmp_path / "fr.txt", ["le pale", "le rotor"] * 3 + ["the rotor blade"])
    counts = {"le": 6, "rotor": 4, "pale": 3, "the": 1, "blade": 1}
    write_pairs(tmp_path / "fr.counts.tsv", counts.items())
    bench = Bench(tmp_path, ["en", "fr"], "none", 1)
    assert candidates(bench) == list(counts)
    assert candidates(replace(bench, recipe=Recipe(quoted_words=False))) == ["le", "rotor", "pale"]


def test_the_choice_needs_nothing_of_the_scored_language(work, tmp_path, monkeypatch):
    monkeypatch.setattr(choice, "MAPS", {})
    monkeypatch.setattr(choice, "RATES", {})
    monkeypatch.setattr(choice, "LEAST_CONFIDENCE", 0.01)
    shutil.copytree(work, tmp_path / "en-fr")
    model = word_model(tmp_path / "pretrained", work, mapped(work))
    scored = Bench(tmp_path, ["en", "de"], str(model), 1)
    preset = replace(TOY, epochs=1)
    chosen = choice.choose(scored, "fr", tmp_path / "absent", work / "dictionary.tsv", preset)
    assert chosen.training == preset
    for recipe, name in ((chosen.words, "word"), (chosen.phrases, "phrase")):
        scores = dict(read_pairs(tmp_path / "en-fr" / f"{name}-scores.tsv"))
        assert float(scores[repr(recipe)]) == max(map(float, scores.values())) > 0
