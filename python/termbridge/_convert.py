"""Between the library's JSON and Python's values."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass
from functools import cache
from itertools import accumulate
from math import isfinite
from typing import Any, get_args, get_type_hints

from . import _bases, _records


def build(name: str, serialised: str, text: str) -> Any:
    """Makes the class of this name from JSON, or a list of them. Any ranges are in `text`."""
    offsets = list(accumulate(map(len, map(str.encode, text)), initial=0))
    kind = getattr(_records, name, None) or getattr(_bases, name)
    return convert(kind, json.loads(serialised), offsets)


def convert(kind: Any, value: Any, offsets: list[int]) -> Any:
    if isinstance(value, list):
        return [convert(kind, item, offsets) for item in value]
    if value is None:
        return None
    for hit in value.get("hits", ()):
        hit["query"] = value["query"]
    for end, offset in value.pop("range", {}).items():
        value[end] = bisect_left(offsets, offset)
    for name, inner in nested(kind):
        if name in value:
            value[name] = convert(inner, value[name], offsets)
    return kind(**value)


@cache
def nested(kind: Any) -> list[tuple[str, Any]]:
    """The fields that hold dataclasses, each with that class."""
    hints = get_type_hints(kind).items()
    held = [(name, one) for name, hint in hints for one in (hint, *get_args(hint))]
    return [(name, one) for name, one in held if is_dataclass(one)]


def to_json(options: dict[str, Any]) -> str:
    """Takes any iterable for a list and NumPy's numbers for numbers. None is the default."""

    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else list(value)

    given = {name: value for name, value in options.items() if value is not None}
    return json.dumps(given, default=plain)


def to_json_lines(documents: Iterable[Mapping[str, Any]], id: str | None) -> str:
    """A line for each document. A value that JSON lacks, such as a date, is left out, but an id is
    made a string."""

    def plain(value: Any) -> Any:
        if hasattr(value, "tolist"):
            value = value.tolist()
        if isinstance(value, Mapping):
            return {str(name): plain(part) for name, part in value.items()}
        if isinstance(value, list | tuple | set):
            return [plain(item) for item in value]
        if isinstance(value, float):
            return value if isfinite(value) else None
        return value if isinstance(value, str | int) else None

    def line(document: Any) -> str:
        # A row of SQLite is no Mapping, but has keys as one does.
        if not hasattr(document, "keys"):
            raise TypeError(
                "documents are a list of dicts; for a data frame, give to_dict('records')"
            )
        given = dict(document)
        if given.get(id) is not None:
            given[id] = str(given[id])
        return json.dumps(plain(given), ensure_ascii=False)

    return "\n".join(map(line, documents))
