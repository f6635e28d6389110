"""Keeps small encrypted files beside the store, for choices that no restore may take back."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from nacl.exceptions import CryptoError
from nacl.secret import Aead
from pydantic import BaseModel, ValidationError

from strands import files, live

Content = TypeVar("Content", bound=BaseModel)


@dataclass(frozen=True)
class SideFile(Generic[Content]):
    name: str
    model: type[Content]

    def read(self) -> Content | None:
        try:
            return self.model.model_validate_json(self._box().decrypt(self._path().read_bytes()))
        except (OSError, CryptoError, ValidationError):  # It is missing, or another store's.
            return None

    def write(self, content: Content) -> None:
        with files.written(self._path()) as file:
            file.write(self._box().encrypt(content.model_dump_json().encode()))

    def _path(self) -> Path:
        return live.current().home.path / self.name

    def _box(self) -> Aead:
        label = f"helix {self.name}".encode()
        return Aead(hashlib.blake2b(label, key=live.current().key, digest_size=Aead.KEY_SIZE).digest())
