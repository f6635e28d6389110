"""Records what a program, and every process that it starts, does on the network.

Python's audit hook gives the names. strace, where there is one, also sees native libraries and programs such as git.
"""

import json
import re
import shutil
from pathlib import Path

STRACE = shutil.which("strace")
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"')
# The C library reads the first for any host that is not a number, or asks systemd through the second.
_RESOLVER = re.compile(r'"/etc/hosts"|/run/systemd/resolve/io')
_CALLS = "connect,sendto,sendmsg,sendmmsg,openat"


class Recorder:
    def __init__(self, folder):
        self._python, self._native = folder / "python.log", folder / "native.log"
        self.environment = {"PYTHONPATH": str(Path(__file__).with_name("listening")), "NETWORK_LOG": str(self._python)}

    def command(self, *arguments):
        tracing = [STRACE, "-f", "--seccomp-bpf", "-qq", "-e", f"trace={_CALLS}", "-o", self._native] if STRACE else []
        return [*tracing, *arguments]

    def programs(self):
        return "\n".join(detail for kind, detail in self._heard() if kind == "program")

    def beyond(self, *ports):
        """Every attempt that was not one to reach those ports of 127.0.0.1."""
        allowed = {"lookup 127.0.0.1", *(f"connection 127.0.0.1:{port}" for port in ports)}
        attempts = {f"{kind} {detail}" for kind, detail in self._heard() if kind != "program"} - allowed
        trace = self._native.read_text(errors="replace") if STRACE else ""
        native = {f"connection {host}:{port}" for port, host in _ADDRESS.findall(trace)} - allowed
        native |= {"lookup"} if _RESOLVER.search(trace) else set()
        return attempts | {f"native {attempt}" for attempt in native}

    def _heard(self):
        return map(json.loads, self._python.read_text().splitlines())
