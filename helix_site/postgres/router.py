"""Routes a team's shared tables to Postgres, and all others to the home's encrypted file."""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, models

from memory.db.backend import backend

SHARED = {
    "memory": {
        *("strand", "commit", "revision", "scope", "memory", "provenance", "edge", "member", "writecounter", "job"),
        *("indexstate", "indexentry", "indexchange", "unembedded"),
        # These must go when a memory is purged, whichever member purges it.
        *(
            "anchor",
            "earlieranchors",
            "outdated",
            "codechange",
            "saidincheckout",
            "conflictreason",
            "freshness",
            "cachedanswer",
            "forgetrequest",
        ),
        *("pulse", "doubt"),  # Two of those, as released migrations name them.
    },
    "mcp_bridge": {"receipt"},  # It commits with the write that it stands for.
    "strands": {"parent", "purgedscope", "burial"},
}


class TeamRouter:
    def db_for_read(self, model: type[models.Model], **_: Any) -> str:
        return DEFAULT_DB_ALIAS if model._meta.model_name in SHARED.get(model._meta.app_label, ()) else backend.local

    db_for_write = db_for_read

    def allow_relation(self, *_: Any, **__: Any) -> bool:
        return True

    def allow_migrate(self, db: str, app_label: str, model_name: str | None = None, **_: Any) -> bool:
        """Give the home's file every table, as a personal one has, so that backups treat both alike."""
        return db == backend.local or model_name in SHARED.get(app_label, ())
