"""Assembles `/api/v1`: every app's routes, closed to all but the owner unless opened here."""

import logging
from importlib.resources import files

from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError
from ninja.operation import Operation

import mcp_bridge.api
import memory.api
import strands.api
from helix_sdk.version import VERSION
from helix_site.doctor import api as doctor
from helix_site.preferences import api as preferences
from helix_site.web import daemon_api, recovery_api
from helix_site.web.auth import Access, record_unreadable
from helix_site.web.parsing import CleaningParser
from helix_site.web.replies import problem_body, status_of
from memory.core.errors import HelixError, InvalidInput, explain

logger = logging.getLogger(__name__)


class HelixApi(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__


class LocalSwagger(Swagger):
    """Serves Swagger's files from the daemon, where ninja would fetch them from a CDN unless it is an installed app."""

    template_cdn = str(files("ninja") / "templates" / Swagger.template)


# Swagger would otherwise send the schema's address to an online validator.
_docs = LocalSwagger(settings={"validatorUrl": None})
api = HelixApi(title="Helix", version=VERSION, auth=Access(), docs=_docs, parser=CleaningParser())
api.add_router("", daemon_api.router)
api.add_router("", doctor.router)
api.add_router("", recovery_api.router)
api.add_router("", preferences.router)
api.add_router("", memory.api.router)
api.add_router("", strands.api.router)
api.add_router("", mcp_bridge.api.for_owner)
api.add_router("", mcp_bridge.api.for_agents, auth=Access(owner_only=False))


def problem_response(error: HelixError) -> HttpResponse:
    return HttpResponse(problem_body(error), status=status_of(error), content_type="application/json")


@api.exception_handler(Exception)
def _on_error(request: HttpRequest, error: Exception) -> HttpResponse:
    if not isinstance(error, HelixError):
        logger.error("request failed", exc_info=error)
    return problem_response(explain(error))


@api.exception_handler(ValidationError)
def _on_invalid_field(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problem = error.errors[0]
    names = [part for part in problem["loc"] if isinstance(part, str) and part.isidentifier()]
    return _unreadable(request, f"`{names[-1]}` is not valid: {problem['msg']}.", "See /api/v1/docs.")


@api.exception_handler(TooManyFieldsSent)
def _on_long_query(request: HttpRequest, error: TooManyFieldsSent) -> HttpResponse:
    return _unreadable(request, "The address has too many parameters.", "Send at most 1,000.")


@api.exception_handler(HttpError)
def _on_unreadable_body(request: HttpRequest, error: HttpError) -> HttpResponse:
    return _unreadable(request, "The request's body is not JSON, or not an object.", "Send one in UTF-8.")


def _unreadable(request: HttpRequest, message: str, hint: str) -> HttpResponse:
    record_unreadable(request, error := InvalidInput(message, hint))
    return problem_response(error)
