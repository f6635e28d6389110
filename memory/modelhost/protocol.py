"""What the daemon and its model process say to each other: one JSON object a line.

A request is `{task, model, inputs}`. Its reply is `{rows}` or `{failure, cause}`, where `cause` is only an
exception's class name, since its message may quote the input. `{downloading}` may come first, to ask for patience.
"""

import json
from enum import StrEnum
from typing import IO, Any

Message = dict[str, Any]


class Task(StrEnum):
    EMBED = "embed"
    JUDGE = "judge"
    SECOND_OPINION = "second opinion"


class Failure(StrEnum):
    LOAD = "load"
    RUN = "run"


def send(pipe: IO[bytes], message: Message) -> None:
    pipe.write(json.dumps(message).encode() + b"\n")
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message:
    """Read one message, or raise `EOFError` once the other side has gone, even in the middle of a line."""
    line = pipe.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    message: Message = json.loads(line)
    return message
