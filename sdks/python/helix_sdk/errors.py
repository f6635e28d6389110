"""Defines the error that the SDK raises."""


class HelixError(Exception):
    """Reports a refusal or failure, with a hint that says what to do about it."""

    def __init__(self, message: str, hint: str = "", *, code: str = "error") -> None:
        super().__init__(f"{message} {hint}".strip())
        self.message = message
        self.hint = hint
        self.code = code
