"""Runs the `termbridge` command, which the variable TERMBRIDGE names if it is not on the PATH."""

import json
import os
import subprocess
from pathlib import Path


def termbridge(*arguments: str | Path | int, text: str = "", program: str | None = None) -> str:
    """Returns the command's output. Raises ValueError with its message if it fails."""
    command = [program or os.environ.get("TERMBRIDGE", "termbridge"), *map(str, arguments)]
    run = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    if run.returncode != 0:
        raise ValueError(run.stderr.strip().removeprefix("error: "))
    return run.stdout


def encode(
    model: str | Path, lang: str, phrases: list[str], *options: str, program: str | None = None
) -> list[list[float] | None]:
    """Each phrase's vector, by `termbridge model encode`."""
    text = "".join(f"{phrase}\n" for phrase in phrases)
    arguments = ("model", "encode", "-", "--model", model, "--lang", lang, *options)
    output = termbridge(*arguments, text=text, program=program)
    return [json.loads(line) for line in output.splitlines()]
