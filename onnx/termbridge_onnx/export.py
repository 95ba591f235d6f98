"""Traces a whole sentence-transformers pipeline, pooling and later modules included, to ONNX."""

import hashlib
import json
import tempfile
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer

GRAPH = "fp32.onnx"
TOKENIZER = "tokenizer.json"
MANIFEST = "termbridge.json"
OUTPUT = "sentence_embedding"
# A tokenizer's arguments that termbridge honours: at any value, and at these values alone.
FREE_ARGUMENTS = ("max_length", "padding", "pad_to_multiple_of", "return_tensors")
FIXED_ARGUMENTS: dict[str, tuple[object, ...]] = {
    "truncation": (True, "longest_first", "only_first"),
    "add_special_tokens": (True,),
    "padding_side": ("right",),
}


class Pipeline(torch.nn.Module):  # type: ignore[misc]
    """The encoder, with tensors in place of its dictionary of features."""

    def __init__(self, encoder: SentenceTransformer) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.encoder({"input_ids": input_ids, "attention_mask": attention_mask})[OUTPUT]


def export(encoder: SentenceTransformer, folder: Path) -> None:
    """Writes a model folder, whole or not at all. Raises ValueError for what it cannot honour."""
    folder = folder.resolve()
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} holds other files; name a new folder")
    if not hasattr(encoder.tokenizer, "backend_tokenizer"):
        raise ValueError("the model has no fast tokenizer; save it with a tokenizer.json")
    if encoder.truncate_dim is not None:
        raise ValueError("truncate_dim cannot be exported; unset it")
    prompt = default_prompt(encoder)
    # It holds sentence-transformers' lower-casing too, so the manifest need not.
    tokenizer: str = encoder.tokenizer.backend_tokenizer.to_str()
    manifest = {
        "format": 1,
        "name": folder.name,
        "fingerprint": fingerprint(encoder, prompt),
        "dimensions": encoder.get_embedding_dimension(),
        "tokenizer": TOKENIZER,
        "max_tokens": max_tokens(encoder),
        "prompt": prompt,
        "graphs": {"fp32": GRAPH},
        "inputs": {"input_ids": "token_ids", "attention_mask": "attention_mask"},
        "output": OUTPUT,
        "pooling": "none",
    }

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        staging = Path(scratch, "model")
        staging.mkdir()
        trace(encoder, staging / GRAPH)
        (staging / TOKENIZER).write_text(tokenizer, encoding="utf-8")
        (staging / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        # Windows renames onto no folder, not even an empty one.
        if folder.exists():
            folder.rmdir()
        staging.replace(folder)


def default_prompt(encoder: SentenceTransformer) -> str:
    prompt: str = encoder.prompts.get(encoder.default_prompt_name) or ""
    if prompt and not all(getattr(module, "include_prompt", True) for module in encoder):
        raise ValueError("pooling with include_prompt = false cannot be exported; drop the prompt")
    return prompt


def max_tokens(encoder: SentenceTransformer) -> int:
    """The length that phrases are cut to. Refuses any other change to their tokens."""
    groups = getattr(encoder[0], "processing_kwargs", {})
    # These two alone reach a tokenizer, and the later wins.
    arguments = (groups.get("text") or {}) | (groups.get("common") or {})
    for key, value in arguments.items():
        if key not in FREE_ARGUMENTS and value not in FIXED_ARGUMENTS.get(key, ()):
            raise ValueError(
                f"processing_kwargs with {key} = {value!r} cannot be exported; "
                "remove it, if the model can do without"
            )
    length: int = arguments.get("max_length") or encoder.max_seq_length
    return length


def trace(encoder: SentenceTransformer, graph: Path) -> None:
    # Distinct sizes above one, so that the tracer keeps both axes variable.
    token_ids = torch.full((2, 5), encoder.tokenizer.vocab_size - 1)
    axes = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    torch.onnx.export(
        Pipeline(encoder).float().eval(),
        (token_ids, torch.ones_like(token_ids)),
        graph,
        output_names=[OUTPUT],
        dynamic_shapes=(axes, axes),
        external_data=True,
        verbose=False,
    )


def fingerprint(encoder: SentenceTransformer, prompt: str) -> str:
    """A hash of the weights, the tokenizer, and the settings that change a vector."""
    digest = hashlib.sha256()
    for tensor in encoder.state_dict().values():
        digest.update(tensor.float().contiguous().numpy())
    tokenizer = json.loads(encoder.tokenizer.backend_tokenizer.to_str())
    # Encoding a batch leaves these two set.
    tokenizer.update(padding=None, truncation=None)
    modules = [(type(module).__name__, module.get_config_dict()) for module in list(encoder)[1:]]
    settings = [tokenizer, modules, prompt, max_tokens(encoder)]
    digest.update(json.dumps(settings, sort_keys=True).encode())
    return digest.hexdigest()[:32]
