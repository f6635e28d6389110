"""JSON lines that cannot hold memory text.

Our own messages are constants, with their details in `extra`. Another library's message, or any exception's, may quote
a request, so of those only the place is kept.
"""

import json
import logging
import sys
import threading
import traceback
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

MAX_BYTES = 2_000_000
OWN_PACKAGES = ("helix_site", "mcp_bridge", "memory", "strands")
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class TextFreeFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
        }
        if record.name.partition(".")[0] in OWN_PACKAGES:
            entry["event"] = record.msg
            entry.update((name, value) for name, value in vars(record).items() if name not in _STANDARD_FIELDS)
        else:
            entry["place"] = f"{record.module}:{record.lineno}"
        if record.exc_info and (error := record.exc_info[1]):
            entry["errors"] = _chain(error)
        return json.dumps(entry, default=str)


def configure(path: Path) -> None:
    handler = RotatingFileHandler(path, maxBytes=MAX_BYTES, backupCount=2, encoding="utf-8")
    handler.setFormatter(TextFreeFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in OWN_PACKAGES:
        logging.getLogger(package).setLevel(logging.INFO)
    logging.getLogger("django.request").setLevel(logging.ERROR)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # On a full disk it would print the record to stderr.
    # Python would print these to stderr, which is a file that is not rotated while the daemon runs.
    sys.unraisablehook = lambda failure: logging.getLogger(__name__).warning("ignored", exc_info=failure.exc_value)
    threading.excepthook = lambda failure: logging.getLogger(__name__).error("thread died", exc_info=failure.exc_value)


def _chain(first: BaseException) -> list[dict[str, object]]:
    chain: list[dict[str, object]] = []
    error: BaseException | None = first
    while error and len(chain) < 5:
        frames = [
            f"{frame.filename}:{frame.lineno} {frame.name}" for frame in traceback.extract_tb(error.__traceback__)
        ]
        chain.append({"type": getattr(error, "sqlite_errorname", type(error).__name__), "frames": frames})
        error = error.__cause__ or error.__context__
    return chain
