"""Trains a phrase encoder by context prediction, with a checkpoint after each epoch."""

import random
import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import pairwise, zip_longest
from pathlib import Path

import torch

from .examples import Batch, Language
from .network import Network
from .settings import Settings

TIE_RATE = 1e-3


def has_risen(losses: list[float], times: int) -> bool:
    last = losses[-times - 1 :]
    return len(last) > times and all(before < after for before, after in pairwise(last))


def alternating(sides: list[Iterator[Batch]]) -> Iterator[tuple[int, Batch]]:
    for batches in zip_longest(*sides):
        yield from ((side, batch) for side, batch in enumerate(batches) if batch is not None)


def held_out_loss(network: Network, languages: list[Language]) -> float:
    sides = [language.batches(language.held_out, random.Random(0)) for language in languages]
    with torch.no_grad():
        losses = [network.eval()(side, batch).item() for side, batch in alternating(sides)]
    return float(sum(losses) / len(losses))


def train(
    work: Path, vectors: dict[str, Path], kind: str, checkpoint: Path, settings: Settings
) -> list[float]:
    """Goes on from the checkpoint if there is one. Returns the held-out loss at the start and
    after each epoch."""
    torch.manual_seed(settings.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    languages = [Language(work, lang, path, settings) for lang, path in vectors.items()]
    tables = [language.vectors.to(device) for language in languages]
    network = Network(kind, tables, settings).to(device)
    groups = [
        {"params": network.encoder.parameters(), "lr": settings.rate(kind)},
        {"params": network.decoders.parameters(), "lr": settings.decoder_rate},
    ]
    if network.tie is not None:
        groups.append({"params": network.tie.parameters(), "lr": TIE_RATE})
    optimiser = torch.optim.Adam(groups, fused=True)
    files = {lang: str(path.resolve()) for lang, path in vectors.items()}
    # More epochs may be asked of a finished run.
    run = asdict(settings) | {"epochs": 0, "kind": kind, "vectors": files}
    state = {"run": run, "work": str(work.resolve()), "width": tables[0].shape[1]}

    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device)
        # A checkpoint that lacks a setting was trained at its default.
        if asdict(Settings()) | state["run"] != run:
            raise ValueError(f"{checkpoint} is of other settings; remove it, or name another")
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
    losses: list[float] = state.get("losses") or [held_out_loss(network, languages)]

    while len(losses) <= settings.epochs and not has_risen(losses, settings.rises):
        # Seeded by the epoch, so that a resumed run is the same as an unbroken one.
        rng = random.Random(f"{settings.seed} {len(losses)}")
        torch.manual_seed(rng.getrandbits(32))
        sides = [language.batches(language.training, rng) for language in languages]
        for side, batch in alternating(sides):
            optimiser.zero_grad()
            network.train()(side, batch).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimiser.step()
        losses.append(held_out_loss(network, languages))
        print(f"{kind}, epoch {len(losses) - 1}: held-out loss {losses[-1]:.4f}", file=sys.stderr)
        if losses[-1] == min(losses[1:]):
            state["best"] = {name: w.clone() for name, w in network.encoder.state_dict().items()}
        state |= {"losses": losses, "network": network.state_dict()}
        partial = checkpoint.with_name(f"{checkpoint.name}.partial")
        torch.save(state | {"optimiser": optimiser.state_dict()}, partial)
        partial.replace(checkpoint)
    return losses
