"""The package inside a program: its encoders, threads, signals and forks."""

import multiprocessing
import os
import random
import signal
import threading
import time

import numpy
import pytest

import termbridge


class Toy:
    """Terms that differ in their first letter alone mean the same."""

    def __init__(self, seed="", on_encode=lambda phrases: None):
        self.seed, self.on_encode = seed, on_encode

    def encode(self, phrases):
        self.on_encode(phrases)
        generators = [random.Random(self.seed + phrase[1:]) for phrase in phrases]
        return numpy.array([[own.gauss(0, 1) for _ in range(32)] for own in generators], "float32")


def build(path, model, count=50, **options):
    with termbridge.Writer.create(path, model, **options) as writer:
        for lang in ["en", "fr"]:
            writer.add_terms(lang, [f"{lang[0]}{number}" for number in range(count)])
    return path


def test_any_object_that_encodes_is_a_model_and_no_other_passes_for_it(tmp_path):
    path = build(tmp_path / "toy.tb", Toy())
    assert termbridge.Index(path, Toy()).pair("en", "fr").lookup("x17")[0].term == "f17"
    without = termbridge.Index(path).pair("en", "fr")
    assert without.lookup("e17")[0].term == "f17"
    with pytest.raises(termbridge.Error, match="Toy") as raised:
        without.lookup("x17")
    assert raised.value.kind == "model_missing"
    with pytest.raises(termbridge.Error) as raised:
        termbridge.Index(path, Toy(seed="retrained"))
    assert raised.value.kind == "model_mismatch"


@pytest.mark.parametrize(
    ("thrown", "seen"), [(ValueError, termbridge.Error), (KeyboardInterrupt, KeyboardInterrupt)]
)
def test_an_encoders_exception_reaches_the_caller(tmp_path, thrown, seen):
    def fail(phrases):
        if "x1" in phrases:
            raise thrown("out of memory")

    pair = termbridge.Index(build(tmp_path / "toy.tb", Toy()), Toy("", fail)).pair("en", "fr")
    for call in [pair.lookup, lambda query: pair.lookup_many([query])]:
        with pytest.raises(seen, match="out of memory"):
            call("x1")
        assert call("x2")


def test_progress_comes_on_the_calling_thread(tmp_path, capsys):
    reports = []
    note = lambda report: reports.append((threading.current_thread(), report))  # noqa: E731
    build(tmp_path / "toy.tb", Toy(), progress=note)
    assert (threading.main_thread(), termbridge.Progress("encode", "fr", 50, 50)) in reports
    assert "learn" in {report.stage for _, report in reports}
    build(tmp_path / "quiet.tb", Toy())
    assert capsys.readouterr().err == ""
    build(tmp_path / "shown.tb", Toy(), progress=True)
    assert "encode fr: 50 of 50" in capsys.readouterr().err


def test_ctrl_c_stops_a_build_and_leaves_no_index(tmp_path):
    batches, noticed = [], threading.Event()

    def interrupt(phrases):
        batches.append(phrases)
        if len(batches) == 2:
            os.kill(os.getpid(), signal.SIGINT)
            assert noticed.wait(60)
        time.sleep(0.05)

    def handle(*arguments):
        noticed.set()
        signal.default_int_handler(*arguments)

    usual = signal.signal(signal.SIGINT, handle)
    try:
        with pytest.raises(KeyboardInterrupt):
            build(tmp_path / "toy.tb", Toy("", interrupt), count=20_000)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert sum(map(len, batches)) < 20_000
    assert not (tmp_path / "toy.tb").exists()


def test_a_call_lets_other_threads_run(path):
    """The call waits for a lock that only another Python thread can free."""
    first = termbridge.Writer.open(path)
    threading.Timer(0.2, first.close).start()
    termbridge.Writer.open(path, wait=120).close()


def test_a_forked_worker_can_use_what_its_parent_used(path, en_fr, tmp_path):
    queries = ["hub", "generator"] * 600
    expected = en_fr.lookup_many(queries)
    writer = termbridge.Writer.open(path)

    def work():
        assert en_fr.lookup_many(queries) == expected
        build(tmp_path / "child.tb", Toy())
        with pytest.raises(termbridge.Error, match="parent"):
            writer.commit()

    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0
    writer.close()
