"""Writes termbridge/_records.py from the schemas of the library's values.

Build the package first, and then run `python generate.py` in this folder.
"""

import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from termbridge import _bases, _native

TARGET = Path(__file__).parent / "termbridge/_records.py"
HEAD = '''"""What the calls return. The names are the keys that the command prints as JSON.

generate.py writes this file from the library's own types, so change those and not this.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from . import _bases
'''
RANGE = """    start: int
    end: int
    "`text[start:end]` is this part of the text or the query."
"""
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
# Python has a plain value in the place of each of these.
INLINED = {"Lang": "str", "Probability": "float", "ByteRange": "int"}


def annotation(schema: Any) -> str:
    if "$ref" in schema:
        name: str = schema["$ref"].rpartition("/")[2]
        return INLINED.get(name, name)
    if "enum" in schema:
        return f"Literal{schema['enum']}"
    if schema.get("type") == "array":
        return f"list[{annotation(schema['items'])}]"
    kinds = [schema["type"]] if isinstance(schema.get("type"), str) else schema.get("type", [])
    names = [*map(annotation, schema.get("oneOf", [])), *(SCALARS[kind] for kind in kinds)]
    return " | ".join(sorted(names, key="None".__eq__))


def docstring(schema: Any) -> str:
    """The first paragraph of the Rust item's comment, without its links."""
    described = next((one for one in schema.get("oneOf", []) if "description" in one), schema)
    text = described.get("description", "").partition("\n\n")[0]
    text = re.sub(r"\[(`.*?`)\](\(.*?\))?", r"\1", text)
    lines = textwrap.fill(f'"""{text}"""', 100, initial_indent="    ", subsequent_indent="    ")
    return f"{lines}\n" if text else ""


def definition(name: str, schema: Any) -> str:
    if "enum" in schema:
        return f"{name} = {annotation(schema)}\n"
    required, lines = set(schema.get("required", [])), ""
    for key, part in schema["properties"].items():
        hint, default = annotation(part), ""
        if name.endswith("Options"):
            hint = hint.replace("list[", "Iterable[")
        elif key not in required:
            empty = "default_factory=list" if hint.startswith("list") else "default=None"
            empty = "default=False" if hint == "bool" else empty
            # A field that has a default cannot come before one that has none, except by keyword.
            default = f" = field({empty}, kw_only=True)" if required else f" = field({empty})"
        required.discard(key)
        if key == "range":
            lines += RANGE
        else:
            lines += f"    {key}: {hint}{default}\n{docstring(part)}"
    base = f"(_bases.{name}Base)" if hasattr(_bases, f"{name}Base") else ""
    head = f"@dataclass(slots=True)\nclass {name}{base}"
    if name.endswith("Options"):
        head = f"class {name}(TypedDict, total=False)"
    return f"{head}:\n{docstring(schema)}\n{lines}"


def source() -> str:
    schemas = json.loads(_native.schemas())["schemas"]
    names = sorted(schemas.keys() - INLINED, key=lambda name: ("enum" not in schemas[name], name))
    text = "\n".join([HEAD, *(definition(name, schemas[name]) for name in names)])
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(TARGET)]
    return subprocess.check_output(command, input=text, encoding="utf-8")


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
