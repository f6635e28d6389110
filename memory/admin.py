"""Shows the raw tables in Django's admin. Nothing is editable here, since an edit would skip the history."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from memory.models import Commit, Edge, Job, Memory, Provenance, Revision, Scope


class ReadOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


admin.site.register(
    Memory,
    ReadOnlyAdmin,
    list_display=["id", "content", "type", "scope", "status", "source", "updated_at"],
    list_filter=["status", "type", "scope"],
    search_fields=["=id", "content"],
)
admin.site.register(Scope, ReadOnlyAdmin, list_display=["name", "uid", "repositories", "merged_into"])
admin.site.register(Provenance, ReadOnlyAdmin, list_display=["memory", "source", "agent", "said_at", "by_user"])
admin.site.register(Edge, ReadOnlyAdmin, list_display=["memory", "relation", "target", "agent", "at"])
admin.site.register(Commit, ReadOnlyAdmin, list_display=["version", "at", "actor", "action", "size"])
admin.site.register(
    Revision, ReadOnlyAdmin, list_display=["id", "commit", "kind", "subject"], search_fields=["=subject"]
)
admin.site.register(Job, ReadOnlyAdmin, list_display=["kind", "created_at", "attempts", "error"])
