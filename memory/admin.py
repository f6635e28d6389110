"""Shows the raw tables in Django's admin. Nothing is editable here, since an edit would skip the history."""

import json
from operator import attrgetter
from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.text import Truncator

from memory.models import Commit, Edge, Job, Memory, Provenance, Revision, Scope

STATE_CHARS = 200


class ReadOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class VersionedAdmin(ReadOnlyAdmin):
    """Leads History to a row's revisions. Django's own page lists edits made in the admin, and there are none."""

    history_lookup, history_key = "subject", "id"

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if (row := self.get_object(request, unquote(object_id))) is None:
            raise Http404
        wanted = urlencode({self.history_lookup: attrgetter(self.history_key)(row)})
        return redirect(f"{reverse('admin:memory_revision_changelist')}?{wanted}")


@admin.register(Revision)
class RevisionAdmin(VersionedAdmin):
    history_key = "subject"
    list_display = ["id", "commit", "at", "commit__actor", "kind", "subject", "state"]
    search_fields = ["=subject"]

    def state(self, revision: Revision) -> str:
        if not revision.payload:
            return "(erased)"
        state = json.loads(revision.payload)
        return Truncator(state.get("name") or f"({state['status']}) {state['content']}").chars(STATE_CHARS)


admin.site.register(
    Memory,
    VersionedAdmin,
    list_display=["id", "content", "type", "scope", "status", "source", "updated_at"],
    list_filter=["status", "type", "scope"],
    search_fields=["=id", "content"],
)
admin.site.register(
    Scope, VersionedAdmin, history_key="uid", list_display=["name", "uid", "repositories", "merged_into"]
)
admin.site.register(
    Provenance,
    VersionedAdmin,
    history_key="memory.id",
    list_display=["memory", "source", "agent", "said_at", "by_user"],
)
admin.site.register(
    Edge, VersionedAdmin, history_key="memory.id", list_display=["memory", "relation", "target", "agent", "at"]
)
admin.site.register(
    Commit,
    VersionedAdmin,
    history_lookup="commit__version__exact",
    history_key="version",
    list_display=["version", "at", "actor", "action", "size"],
)
admin.site.register(Job, ReadOnlyAdmin, list_display=["kind", "created_at", "attempts", "error"])
