"""The package's one exception."""


class Error(Exception):
    """Anything that termbridge refuses or fails at. Its text names the cause and what to do.

    `kind` is for code that must react. It is one of io, invalid_input, limit_exceeded,
    conflict, not_an_index, already_exists, locked, corrupt, newer_format, unknown_language,
    model_missing, model_mismatch, model, device, download and cancelled.
    """

    def __init__(self, message: str, kind: str = "invalid_input") -> None:
        super().__init__(message)
        self.kind = kind
