"""Reads a request's JSON, so that no route meets text or a number that a database would reject."""

import json
from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser

from memory.core.storable import storable, storable_data

# Never stored, and wrong if altered: file names and passphrases may hold bytes that are not UTF-8.
_AS_GIVEN = {"path", "project", "passphrase", "current", "new"}


class CleaningParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        body = json.loads(request.body, parse_constant=_refuse)
        if not isinstance(body, dict):
            raise ValueError("not an object")
        return {storable(name): value if name in _AS_GIVEN else storable_data(value) for name, value in body.items()}


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")
