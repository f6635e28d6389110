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


_STORAGE_FAULTS = {
    "SQLITE_FULL": ("The disk is full. Nothing was changed.", "Free some space, then try again."),
    "SQLITE_READONLY": ("The store is read-only. Nothing was changed.", "Check the permissions of HELIX_HOME."),
    "SQLITE_IOERR": ("The store could not be read or written. Nothing was changed.", "Check the disk."),
    "SQLITE_CORRUPT": ("The store is damaged. Nothing was changed.", "Run `helix backups restore`."),
}


def explain(error: Exception) -> HelixError:
    """Any exception as one that is safe to show. Other messages may quote the text that caused them."""
    if isinstance(error, HelixError):
        return error
    name = getattr(error.__cause__ or error, "sqlite_errorname", "")
    if fault := _STORAGE_FAULTS.get("_".join(name.split("_")[:2])):
        return Unavailable(*fault)
    return HelixError(f"Helix hit a bug ({type(error).__name__}).", "The traceback is in HELIX_HOME/logs/daemon.log.")
