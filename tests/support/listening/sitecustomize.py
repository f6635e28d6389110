"""Loaded by every Python whose PYTHONPATH has this folder. It writes down each use of the network."""

import json
import os
import sys

_LOG = os.environ["NETWORK_LOG"]


def _note(kind, detail):
    with open(_LOG, "a", encoding="utf-8") as log:  # noqa: PTH123 - pathlib would slow every start.
        log.write(json.dumps([kind, detail]) + "\n")


def _listen(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg") and isinstance(arguments[1], tuple):
        kind, host, detail = "connection", arguments[1][0], "{}:{}".format(*arguments[1])
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"):
        kind, host, detail = "lookup", arguments[0], str(arguments[0])
    else:
        if event == "import" and arguments[0] == "onnxruntime" and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
            _note("telemetry", "onnxruntime")
            os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        return
    _note(kind, detail)
    if host not in ("127.0.0.1", "localhost"):
        raise OSError("Tests stay on this machine.")


_note("program", " ".join(sys.orig_argv))
sys.addaudithook(_listen)
