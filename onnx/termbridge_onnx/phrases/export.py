"""Writes model folders. The word tables stay outside the graph."""

import tempfile
import warnings
from pathlib import Path

import torch

from ..command import termbridge
from . import encoders


def word_model(out: Path, work: Path, vectors: dict[str, Path], *options: str | Path) -> Path:
    for lang, path in vectors.items():
        options += ("--vectors", f"{lang}={path}", "--lemmas", f"{lang}={work / lang}.lemmas.tsv")
    termbridge("model", "words", out, *options)
    return out


def load_encoder(checkpoint: Path, trained: bool = True) -> encoders.Encoder:
    """The encoder as it was when the held-out loss was lowest, or else before training."""
    state = torch.load(checkpoint, map_location="cpu")
    torch.manual_seed(state["run"]["seed"])
    encoder = encoders.make(state["run"]["kind"], state["width"], state["run"]["outputs"])
    if trained:
        encoder.load_state_dict(state["best"])
    encoder.eval()
    return encoder


def export(checkpoint: Path, out: Path, skip_stop_words: bool = False) -> Path:
    state = torch.load(checkpoint, map_location="cpu")
    vectors = {lang: Path(path) for lang, path in state["run"]["vectors"].items()}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        graph = Path(scratch, "phrases.onnx")
        # The newer exporter unrolls a recurrent network for one length.
        torch.onnx.export(
            load_encoder(checkpoint),
            (torch.zeros(1, 3, state["width"]),),
            graph,
            input_names=["words"],
            output_names=["phrases"],
            dynamic_axes={"words": {1: "length"}},
            dynamo=False,
        )
        options = ["--skip-stop-words"] if skip_stop_words else []
        return word_model(out, Path(state["work"]), vectors, "--graph", graph, *options)
