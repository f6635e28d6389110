"""Issues one-time links that sign a browser in to the dashboard and the admin."""

import secrets
import time

from django.contrib.auth import login
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.views.decorators.http import require_GET

from memory.core import runtime
from memory.db.transactions import writing_locally

LIFETIME_SECONDS = 15 * 60
MAX_UNUSED = 50
MAX_SESSIONS = 100


class UnusedLinks(dict[str, float]):
    """Records when each link's code expires."""


def new_link(port: int) -> str:
    unused = runtime.get(UnusedLinks)
    for old in list(unused)[:-MAX_UNUSED]:
        unused.pop(old, None)
    code = secrets.token_urlsafe(24)
    unused[code] = time.time() + LIFETIME_SECONDS
    return f"http://127.0.0.1:{port}/signin/{code}"


@require_GET
def sign_in(request: HttpRequest, code: str) -> HttpResponse:
    """Sign a browser in. A used or expired link leads to the dashboard too, which then says how to get a new one."""
    if runtime.get(UnusedLinks).pop(code, 0) > time.time():
        with writing_locally():
            _make_room()
            defaults = {"is_staff": True, "is_superuser": True, "password": "!"}  # No password can match "!".
            login(request, User.objects.get_or_create(username="owner", defaults=defaults)[0])
    return HttpResponseRedirect("/")


def _make_room() -> None:
    """Delete expired and excess sessions, oldest first.

    Every new browser profile leaves one, and Django never deletes them.
    """
    newest = Session.objects.filter(expire_date__gt=timezone.now()).order_by("-expire_date")[: MAX_SESSIONS - 1]
    Session.objects.exclude(pk__in=newest.values("pk")).delete()
