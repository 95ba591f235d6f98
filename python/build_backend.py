"""Builds the package as maturin does, and puts the `termbridge` command into the wheel too."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin

# maturin adds this folder to a wheel if it is there, and pip puts its scripts on the path.
DATA = Path("termbridge._native.data")

build_editable = maturin.build_editable
get_requires_for_build_wheel = maturin.get_requires_for_build_wheel
prepare_metadata_for_build_wheel = maturin.prepare_metadata_for_build_wheel


def build_command() -> str:
    """Both packages are named, so that maturin finds its dependencies compiled as it needs them."""
    packages = ["--package=termbridge", "--package=termbridge-python", "--bin=termbridge"]
    flags = ["--release", "--locked", "--message-format=json-render-diagnostics"]
    messages = map(
        json.loads, subprocess.check_output(["cargo", "build", *packages, *flags]).splitlines()
    )
    return str(next(one["executable"] for one in messages if one.get("executable")))


def build_wheel(wheel_directory: str, *settings: Any, **named: Any) -> str:
    command = build_command()
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(command, DATA / "scripts")
        return str(maturin.build_wheel(wheel_directory, *settings, **named))
    finally:
        shutil.rmtree(DATA)
