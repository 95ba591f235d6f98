"""Tiny random models, exported and then run by the Rust encoder, against sentence-transformers.

TERMBRIDGE names the built command, if it is not on the PATH.
"""

import json
import os
import string
import subprocess
from pathlib import Path

import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from termbridge_onnx.export import export, fingerprint, max_tokens
from termbridge_onnx.parity import cosines, termbridge_vectors

COMMAND = os.environ.get("TERMBRIDGE", "termbridge")
TERMS = ["hub", "Rotor Blade", "yaw", "pitch", "a phrase that is longer than the model can read"]


def tiny_encoder(folder: Path, kind: str, pooling: str, **pooling_options: bool):
    """A lower-casing model with a prompt, a Dense layer and a vocabulary of letters."""
    torch.manual_seed(0)
    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    vocabulary = {token: n for n, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *letters])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>")
    fast.save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(vocabulary),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        max_position_embeddings=40,
        pad_token_id=1,
        initializer_range=0.2,
    )
    model = transformers.AutoModel.from_config(config)
    # The importer keeps tokens in int8, so a rounded table leaves no error to allow for.
    table = model.get_input_embeddings().weight.data
    step = table.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / 127
    table.copy_((table / step).round() * step)
    model.save_pretrained(folder)
    return SentenceTransformer(
        modules=[
            modules.Transformer(str(folder), max_seq_length=24, do_lower_case=True),
            modules.Pooling(32, pooling, **pooling_options),
            modules.Dense(32, 16),
            modules.Normalize(),
        ],
        prompts={"term": "term "},
        default_prompt_name="term",
        device="cpu",
    )


def least_cosine(encoder: SentenceTransformer, folder: Path) -> float:
    found = termbridge_vectors(COMMAND, str(folder), "fp32", TERMS)
    return cosines(encoder.encode(TERMS), found).min()


def test_a_model_that_is_not_bert_keeps_its_vectors(tmp_path):
    encoder = tiny_encoder(tmp_path / "source", "mpnet", "mean")
    export(encoder, tmp_path / "model")
    assert least_cosine(encoder, tmp_path / "model") > 0.99999
    alone = termbridge_vectors(COMMAND, str(tmp_path / "model"), "fp32", ["yaw"])
    together = termbridge_vectors(COMMAND, str(tmp_path / "model"), "fp32", ["hub", "yaw"])
    assert alone[0] == pytest.approx(together[1], abs=1e-6)


@pytest.mark.parametrize(
    ("kind", "pooling"), [("bert", "cls"), ("xlm-roberta", "mean"), ("bert", "max")]
)
def test_the_rust_importer_agrees_with_pytorch(tmp_path, kind, pooling):
    encoder = tiny_encoder(tmp_path / "source", kind, pooling)
    encoder.save(str(tmp_path / "saved"))
    subprocess.run([COMMAND, "model", "export", tmp_path / "saved", tmp_path / "model"], check=True)
    assert least_cosine(encoder, tmp_path / "model") > 0.99999


def test_processing_kwargs_are_honoured_or_refused_by_name(tmp_path):
    encoder = tiny_encoder(tmp_path / "source", "bert", "mean")
    before = fingerprint(encoder, "")
    encoder[0].processing_kwargs = {
        "text": {"max_length": 20, "padding": "max_length"},
        "common": {"max_length": 12},
    }
    assert max_tokens(encoder) == encoder.preprocess(TERMS)["input_ids"].shape[1] == 12
    assert fingerprint(encoder, "") != before
    encoder.save(str(tmp_path / "saved"))
    subprocess.run([COMMAND, "model", "export", tmp_path / "saved", tmp_path / "model"], check=True)
    assert least_cosine(encoder, tmp_path / "model") > 0.99999

    encoder[0].processing_kwargs = {"text": {"add_special_tokens": False}}
    with pytest.raises(ValueError, match="add_special_tokens"):
        export(encoder, tmp_path / "refused")


def test_training_changes_the_fingerprint_and_encoding_does_not(tmp_path):
    encoder = tiny_encoder(tmp_path, "mpnet", "mean")
    before = fingerprint(encoder, "")
    encoder.encode(TERMS)
    assert fingerprint(encoder, "") == before
    encoder[2].linear.bias.data[0] += 1
    assert fingerprint(encoder, "") != before


def test_what_cannot_be_honoured_is_refused_by_name(tmp_path):
    encoder = tiny_encoder(tmp_path / "source", "mpnet", "mean", include_prompt=False)
    with pytest.raises(ValueError, match="include_prompt"):
        export(encoder, tmp_path / "model")
    assert not (tmp_path / "model").exists()
    with pytest.raises(ValueError, match="holds other files"):
        export(encoder, tmp_path / "source")


def test_a_ready_made_graph_runs_with_a_manifest_written_by_hand(tmp_path):
    encoder = tiny_encoder(tmp_path / "source", "bert", "mean")
    folder = tmp_path / "model"
    folder.mkdir()
    ids = torch.full((2, 5), 7)
    inputs = {"input_ids": ids, "attention_mask": ids // 7, "token_type_ids": ids * 0}
    axes = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    torch.onnx.export(
        transformers.AutoModel.from_pretrained(tmp_path / "source").eval(),
        kwargs=inputs,
        f=folder / "model.onnx",
        output_names=["states"],
        dynamic_shapes=dict.fromkeys(inputs, axes),
    )
    encoder.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    manifest = {
        "format": 1,
        "name": "ready-made",
        "dimensions": 32,
        "tokenizer": "tokenizer.json",
        "max_tokens": 24,
        "prompt": "term ",
        "graphs": {"fp32": "model.onnx"},
        "inputs": dict(zip(inputs, ["token_ids", "attention_mask", "token_types"], strict=True)),
        "output": "states",
        "pooling": "mean",
    }
    (folder / "termbridge.json").write_text(json.dumps(manifest))
    del encoder[2]
    assert least_cosine(encoder, folder) > 0.99999
