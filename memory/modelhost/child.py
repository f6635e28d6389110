"""The model process: answers requests until it is idle or the daemon has gone."""

import os
import queue
import sys
import threading
from typing import IO

from memory.core.subprocesses import claim_pipes
from memory.modelhost.models import Models
from memory.modelhost.protocol import Failure, Message, Task, receive, send


def main(idle_seconds: float) -> None:
    incoming, outgoing = claim_pipes()
    requests: queue.SimpleQueue[Message] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    models = Models(before_download=lambda: send(outgoing, {"downloading": True}))
    try:
        while True:
            send(outgoing, _answer(models, requests.get(timeout=idle_seconds)))
    except queue.Empty:
        os._exit(0)  # An orderly shutdown would wait for the listener, and there is nothing to save.


def _listen(incoming: IO[bytes], requests: queue.SimpleQueue[Message]) -> None:
    """Queue requests, and exit when the pipe closes, which shows even mid-load that the daemon has died."""
    try:
        while True:
            requests.put(receive(incoming))
    finally:
        os._exit(0)


def _answer(models: Models, request: Message) -> Message:
    try:
        run = models.get(Task(request["task"]), request["model"])
    except Exception as error:
        return {"failure": Failure.LOAD, "cause": type(error).__name__}
    try:
        return {"rows": run(request["inputs"])}
    except Exception as error:
        return {"failure": Failure.RUN, "cause": type(error).__name__}


if __name__ == "__main__":
    main(float(sys.argv[1]))
