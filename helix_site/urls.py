"""Routes URLs to the API, sign-in, the admin and the dashboard."""

from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView

from helix_site.web.api import api, problem_response
from helix_site.web.dashboard import dashboard
from helix_site.web.signin import sign_in
from memory.core.errors import NotFound

admin.site.site_header = admin.site.site_title = "Helix admin"
admin.site.index_title = "Raw tables, read-only"
admin.site.unregister([User, Group])  # The one user has no password, and must not be given one.


@csrf_exempt
def _no_such_route(request: HttpRequest) -> HttpResponse:
    return problem_response(NotFound("There is no such route.", "See /api/v1/docs."))


urlpatterns = [
    path("api/v1/", api.urls),
    path("signin/<code>", sign_in),
    re_path(r"^admin/(?:login|password_change)/", RedirectView.as_view(url="/")),
    path("admin/", admin.site.urls),
    # MCP clients probe `.well-known` for OAuth, and must not be answered with a page.
    re_path(r"^(?:api|static|\.well-known)/", _no_such_route),
    re_path(r"^(?!admin$)", dashboard),
]
