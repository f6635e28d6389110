"""Keeps the daemon small and quick to start."""

import ctypes
import gc
import importlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec, module_from_spec

_M_ARENA_MAX = -8
# Each is optional to a dependency, which loads it merely because it is installed.
_UNUSED = ("uvicorn", "OpenSSL", "service_identity", "cryptography", "cbor2", "msgpack", "ujson", "click", "jinja2")


@contextmanager
def lean_start() -> Iterator[None]:
    """Wraps the daemon's imports."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The arrays are small, and each BLAS thread keeps its own buffers.
    os.environ["AUTOBAHN_USE_NVX"] = "0"  # Its C extensions speed up large WebSocket frames; ours are tiny.
    _glibc("mallopt", _M_ARENA_MAX, 2)  # By default every thread keeps a heap of its own.
    # Imports make many objects and little garbage, so collecting among them, now or later, is wasted time.
    gc.disable()
    try:
        _defer_validators()
        # If a later version comes to need one of them, the ordinary import that follows will find it.
        with _hidden(_UNUSED), suppress(ImportError):
            _enter_without_running("autobahn.twisted")
            importlib.import_module("daphne.server")
            importlib.import_module("django.test.utils")  # For django-ninja.
            importlib.import_module("sse_starlette")  # For the MCP SDK.
        for package in ("mcp", "mcp.server"):
            _enter_without_running(package)
        yield
    finally:
        gc.freeze()
        gc.enable()


def give_back_memory() -> None:
    _glibc("malloc_trim", 0)


def _defer_validators() -> None:
    """The MCP SDK declares several hundred models, of which a dozen are ever used."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True


@contextmanager
def _hidden(names: tuple[str, ...]) -> Iterator[None]:
    absent = [name for name in names if name not in sys.modules]
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]  # None makes an import fail.
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


def _enter_without_running(package: str) -> None:
    """Its `__init__` only re-exports, and would load a client, OAuth or another protocol to do so."""
    if package not in sys.modules and (spec := find_spec(package)):
        sys.modules[package] = module_from_spec(spec)


def _glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # Other C libraries lack these.
            getattr(ctypes.CDLL(None), function)(*arguments)
