"""One-time links that sign a browser in to the dashboard and the admin."""

import secrets
import time

from django.contrib.auth import login
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_GET

from memory.database import writing

LIFETIME_SECONDS = 15 * 60
MAX_UNUSED = 50

_expiries: dict[str, float] = {}


def new_link(port: int) -> str:
    for old in list(_expiries)[:-MAX_UNUSED]:
        _expiries.pop(old, None)
    code = secrets.token_urlsafe(24)
    _expiries[code] = time.time() + LIFETIME_SECONDS
    return f"http://127.0.0.1:{port}/signin/{code}"


@require_GET
def sign_in(request: HttpRequest, code: str) -> HttpResponse:
    """A used or expired link leads to the dashboard too, which then says how to get a new one."""
    if _expiries.pop(code, 0) > time.time():
        with writing():
            defaults = {"is_staff": True, "is_superuser": True, "password": "!"}  # No password can match "!".
            login(request, User.objects.get_or_create(username="owner", defaults=defaults)[0])
    return HttpResponseRedirect("/")
