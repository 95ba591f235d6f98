"""Any object with an `encode` method, as the library needs an encoder."""

import hashlib
from typing import Any, Protocol

from ._errors import Error

PROBES = ["water", "wind turbine blade", "qualité de l'eau", "风力发电机"]
# Which of a vector's values are the largest does not change with a processor's rounding.
LARGEST = 8


class Encoder(Protocol):
    """A model of your own, such as a `SentenceTransformer`.

    An index refuses any encoder but the one that built it, which it knows by the vectors of a few
    phrases. Give yours a string `fingerprint` to say so yourself, and a `name` for messages.
    """

    def encode(self, phrases: list[str], /) -> Any:
        """Returns a vector for each phrase, or None for one that it knows nothing of."""


class Adapter:
    def __init__(self, encoder: Encoder) -> None:
        if not callable(getattr(encoder, "encode", None)):
            raise Error("a model is a name, a folder, or an object with an encode method")
        self.encoder = encoder
        self.name = str(getattr(encoder, "name", type(encoder).__name__))
        try:
            vectors = [vector for vector in self.encode(PROBES) if vector is not None]
            self.dimensions = getattr(encoder, "dimensions", None) or len(vectors[0])
            self.fingerprint = getattr(encoder, "fingerprint", None) or fingerprint(vectors)
        except Exception as cause:
            raise Error(f"the model {self.name} gave no vectors: {cause!r}", "model") from cause

    def encode(self, phrases: list[str]) -> list[Any]:
        vectors = self.encoder.encode(phrases)
        return [vector.tolist() if hasattr(vector, "tolist") else vector for vector in vectors]


def fingerprint(vectors: list[list[float]]) -> str:
    def outline(vector: list[float]) -> list[tuple[int, bool]]:
        largest = sorted(range(len(vector)), key=lambda at: -abs(vector[at]))[:LARGEST]
        return [(at, bool(vector[at] > 0)) for at in sorted(largest)]

    return hashlib.sha256(repr([outline(vector) for vector in vectors]).encode()).hexdigest()
