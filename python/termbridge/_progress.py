"""How far long work has come: a line on standard error, or the caller's own function."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from ._errors import Error


@dataclass(slots=True)
class Progress:
    """A report on long work, such as the stage `encode` of the subject `fr`."""

    stage: str
    subject: str
    done: int
    total: int | None


class Line:
    """One line that is written over, and is gone when the work is."""

    def __init__(self) -> None:
        self.width = 0

    def show(self, stage: str, subject: str, done: int, total: int | None) -> None:
        if total != 0:
            self.write(f"{stage} {subject}: {done:,}" + (f" of {total:,}" if total else ""))

    def end(self) -> None:
        if self.width:
            self.write("")

    def write(self, text: str) -> None:
        print(f"{text:{self.width}}", end="\r", file=sys.stderr, flush=True)
        self.width = len(text)


class Callback:
    def __init__(self, function: Callable[[Progress], object]) -> None:
        self.function = function

    def show(self, stage: str, subject: str, done: int, total: int | None) -> None:
        self.function(Progress(stage, subject, done, total))

    def end(self) -> None:
        """The caller sees its call return."""


def display(progress: object) -> Line | Callback | None:
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if callable(progress):
        return Callback(progress)
    if not isinstance(progress, bool):
        raise Error("progress is True, False, or a function that takes a report")
    return Line() if progress else None
