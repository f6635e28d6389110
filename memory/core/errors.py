"""Defines errors that a user can act on. They never quote a secret or a memory's text, so they are safe to log."""

import errno


class HelixError(Exception):
    """Says what went wrong, with a hint about what to do."""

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
    """Signals that the store has changed since the request made sense."""

    code = "conflict"


class Forbidden(HelixError):
    code = "forbidden"


class Unavailable(HelixError):
    """Signals that something that Helix needs is missing for now; the same request may work later."""

    code = "unavailable"


_FULL = "The disk is full. Nothing was changed.", "Free some space, then try again."
_READ_ONLY = "The store cannot be written. Nothing was changed.", "Make HELIX_HOME and its files writable."
_REFUSED = "Helix may not use one of its files.", "Check permissions, and that HELIX_HOME is writable."
_FAILING = "The store could not be read or written. Nothing was changed.", "Check the disk and its free space."
DAMAGED = "The store is damaged. Nothing was changed.", "Run `helix repair`."
_SQLITE_FAULTS = {
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR_SHMSIZE": _FULL,
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": _READ_ONLY,
    "SQLITE_IOERR": _FAILING,
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": DAMAGED,
}
# The driver gives the errors of a backup no name.
_SQLITE_NAMES = {
    "database or disk is full": "SQLITE_FULL",
    "attempt to write a readonly database": "SQLITE_READONLY",
    "unable to open database file": "SQLITE_CANTOPEN",
    "disk I/O error": "SQLITE_IOERR",
    "database disk image is malformed": "SQLITE_CORRUPT",
    "file is not a database": "SQLITE_NOTADB",
}
_SYSTEM_FAULTS = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), _FULL),
    **dict.fromkeys((errno.EROFS, errno.EACCES), _REFUSED),
    errno.EIO: _FAILING,
}


def storage_fault(error: BaseException) -> Unavailable | None:
    """Translate a disk or database error into one that a user can act on, or return None.

    Pass an error straight from SQLCipher: it reports some bad pages as a lack of memory, so that counts as damage.
    """
    if isinstance(error, OSError):
        fault = _SYSTEM_FAULTS.get(error.errno or 0)
    elif isinstance(error, MemoryError):
        fault = DAMAGED
    else:
        name = getattr(error, "sqlite_errorname", "") or _SQLITE_NAMES.get(str(error), "")
        fault = _SQLITE_FAULTS.get(name) or _SQLITE_FAULTS.get("_".join(name.split("_")[:2]))
    return Unavailable(*fault) if fault else None


def is_damage(error: BaseException) -> bool:
    return (fault := storage_fault(error)) is not None and (fault.message, fault.hint) == DAMAGED


def explain(error: Exception) -> HelixError:
    """Return an error that is safe to show for any exception, whose own message may quote the text that caused it."""
    if isinstance(error, HelixError):
        return error
    if isinstance(explanation := getattr(error, "explanation", None), HelixError):  # From the Postgres backend.
        return explanation
    # A failed statement can undo its whole transaction, and then the steps that tidy up fail for that reason.
    cause: BaseException | None = error
    while cause and not isinstance(cause, MemoryError):
        if fault := storage_fault(cause):
            return fault
        cause = cause.__cause__ or cause.__context__
    return HelixError(f"Helix hit a bug ({type(error).__name__}).", "The traceback is in HELIX_HOME/logs/daemon.log.")
