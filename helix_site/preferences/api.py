"""Serves the settings over REST."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Body, Router, Schema

from helix_site.preferences import services

router = Router(tags=["settings"])


class SettingOut(Schema):
    name: str
    value: Any
    default: Any
    description: str
    origin: Literal["environment", "settings", "default"]


@router.get("/settings", response=list[SettingOut])
def list_settings(request: HttpRequest) -> list[services.Described]:
    return services.describe()


@router.patch("/settings", response=list[SettingOut])
def change_settings(request: HttpRequest, values: Body[dict[str, Any]]) -> list[services.Described]:
    """Change settings by name; null puts one back to its default."""
    services.change(values)
    return services.describe()
