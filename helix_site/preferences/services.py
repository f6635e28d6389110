"""Loads and changes settings: the environment wins over what is stored, and that over the default."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ValidationError

from helix_site.preferences import destinations
from helix_site.preferences.models import Setting
from memory.core import options, wakeup
from memory.core.errors import InvalidInput, Unavailable
from memory.core.options import Options
from memory.db.transactions import local_writers_paused, writing_locally
from memory.redaction import redact
from memory.services import membership


@dataclass(frozen=True)
class Described:
    name: str
    value: Any
    default: Any
    description: str
    origin: Literal["environment", "settings", "default"]


def load() -> None:
    """Put the settings of a store that has just been opened, and may have been restored, into effect."""
    if changes := destinations.to_reinstate(_stored(), _from_environment()):
        _save(changes)
    with suppress(Unavailable):  # A store on a full disk can still be read.
        destinations.record(_stored())
    _apply()


def describe() -> list[Described]:
    stored, overridden = _stored(), _from_environment()

    def origin_of(name: str) -> Literal["environment", "settings", "default"]:
        if name in overridden:
            return "environment"
        return "settings" if name in stored else "default"

    return [
        Described(
            name,
            getattr(options.current(), name),
            field.default,
            field.description or "",
            origin_of(name),
        )
        for name, field in Options.model_fields.items()
    ]


def change(values: Mapping[str, Any]) -> None:
    """Change all of these settings or none, with immediate effect. None puts a setting back to its default."""
    if values.keys() - Options.model_fields.keys():
        raise InvalidInput("There is no setting of that name.", "`helix config` lists them.")
    if any(isinstance(value, str) and redact(value).kinds for value in values.values()):
        raise InvalidInput("That looks like a secret, and Helix stores none.", "Keys come from the environment.")
    if values.get("member_name"):  # First, since another member may have it.
        given = {setting: value for setting, value in values.items() if value is not None}
        membership.rename(_validated(given).member_name)
    with local_writers_paused():
        _save(values)
        _apply()


def _save(values: Mapping[str, Any]) -> None:
    with writing_locally():
        wanted = {name: value for name, value in {**_stored(), **values}.items() if value is not None}
        checked = _validated(wanted).model_dump(mode="json", include=set(wanted))
        Setting.objects.filter(name__in=values).delete()
        Setting.objects.bulk_create(Setting(name=name, value=checked[name]) for name in values if name in checked)
        destinations.record(checked)


def _apply() -> None:
    options.apply(_validated({**_stored(), **_from_environment()}))
    wakeup.wake_worker()


def _stored() -> dict[str, Any]:
    return dict(Setting.objects.filter(name__in=Options.model_fields).values_list("name", "value"))


def _from_environment() -> dict[str, str]:
    return {name: value for name in Options.model_fields if (value := os.environ.get(f"HELIX_{name.upper()}"))}


def _validated(values: Mapping[str, Any]) -> Options:
    try:
        return Options(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        hint = f"{Options.model_fields[name].description} It can also come from HELIX_{name.upper()}."
        raise InvalidInput(f"The setting `{name}` is not valid: {problem['msg']}.", hint) from None
