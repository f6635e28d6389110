"""Serves the dashboard's page."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_safe


@require_safe
def dashboard(request: HttpRequest) -> HttpResponse:
    """Serve the dashboard's page, which holds no data and so needs no session."""
    # Sign-in links set their cookie for 127.0.0.1, which a browser does not share with `localhost`.
    if request.get_host().startswith("localhost:") and settings.SESSION_COOKIE_NAME not in request.COOKIES:
        return HttpResponseRedirect(f"http://127.0.0.1:{request.get_port()}{request.get_full_path()}")
    page = settings.STATIC_ROOT / "dashboard" / "index.html"
    if not page.exists():
        return HttpResponse("The dashboard is not built. Run `make install`.", content_type="text/plain", status=503)
    return HttpResponse(page.read_bytes())
