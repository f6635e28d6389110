"""Lists the providers that the settings turn on. A key in the environment turns on nothing by itself."""

import os
from dataclasses import dataclass
from typing import Literal

from memory.core import options

Dialect = Literal["gemini", "openai", "ollama"]


@dataclass(frozen=True)
class Provider:
    name: str
    dialect: Dialect
    url: str
    model: str
    key_variables: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.name}/{self.model}"

    @property
    def key(self) -> str:
        return next(filter(None, (os.environ.get(name, "").strip() for name in self.key_variables)), "")

    @property
    def warning(self) -> str:
        return options.GEMINI_WARNING if self.name == "gemini" else ""

    @property
    def lack(self) -> str:
        """Say what the provider still needs, and how to supply it."""
        for setting, value in (("url", self.url), ("model", self.model)):
            if not value:
                return f"It has no {setting}. Run `helix config {self.name}_{setting} VALUE`."
        if self.key_variables and not self.key:
            variable = self.key_variables[0]
            return (
                f"The daemon was started without {variable}. Run `helix stop`, then `helix` from a shell that has it."
            )
        return ""


def configured() -> list[Provider]:
    """List the providers in the order in which they are tried."""
    chosen = options.current()
    own_key = (chosen.compatible_key_variable,) if chosen.compatible_key_variable else ()
    known = [
        Provider("gemini", "gemini", chosen.gemini_url, chosen.gemini_model, ("GEMINI_API_KEY", "GOOGLE_API_KEY")),
        Provider("openai", "openai", chosen.openai_url, chosen.openai_model, ("OPENAI_API_KEY",)),
        Provider("ollama", "ollama", chosen.ollama_url, chosen.ollama_model),
        Provider("compatible", "openai", chosen.compatible_url, chosen.compatible_model, own_key),
    ]
    names = dict.fromkeys(name.strip() for name in chosen.llm_providers.split(","))
    return [provider for name in names for provider in known if provider.name == name]
