"""Errors that a user can act on. They never quote a secret or a memory's text, so they are safe to log."""


class HelixError(Exception):
    """What went wrong, and a hint that says what to do about it."""

    code = "error"

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(f"{message} {hint}".strip())
        self.message = message
        self.hint = hint


class InvalidInput(HelixError):
    code = "invalid"


class TooLarge(InvalidInput):
    code = "too_large"


class NotFound(HelixError):
    code = "not_found"


class Conflict(HelixError):
    """The request made sense once, but the store has changed since."""

    code = "conflict"


class Forbidden(HelixError):
    code = "forbidden"


class Unavailable(HelixError):
    """Something that Helix needs is missing for now; the same request may work later."""

    code = "unavailable"
