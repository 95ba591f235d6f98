"""Offers the library the ONNX Runtime of the `onnxruntime` wheel, if that is installed."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from ._native import prefer_runtime

LIBRARY = re.compile(r"(lib)?onnxruntime\.(dll|so\.[\d.]+|[\d.]+\.dylib)")


def prepare() -> None:
    # ONNX Runtime reports its start to Microsoft unless this is set before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    wheel = find_spec("onnxruntime")
    if wheel is None or wheel.origin is None:
        return
    for file in Path(wheel.origin).parent.glob("capi/*onnxruntime.*"):
        if LIBRARY.fullmatch(file.name):
            prefer_runtime(file)
