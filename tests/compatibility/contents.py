"""What a fixture holds, as a user sees it. The writer records it, and the test compares a later release's view."""

PASSPHRASE = "the fixture's passphrase"
QUEUED_SCOPE = "project:orders"
QUEUED = "We decided to use Kafka for order events because we need replay."

_FIELDS = (
    *("content", "type", "scope", "source", "status", "pinned", "confidence", "importance", "valid_from", "valid_to"),
    *("conflicts_with", "procedure"),
)
_PARTS = {
    "provenance": ("source", "agent", "said_at", "by_user"),
    "links": ("relation", "is_outgoing", "id"),
    "revisions": ("version", "content", "status"),
}


def memories(helix):
    listed = helix.api("GET", "/memories", scope="*", status="any")["memories"]
    details = (helix.api("GET", f"/memories/{memory['id']}") for memory in listed if memory["scope"] != QUEUED_SCOPE)
    return {
        detail["id"]: _only(detail, _FIELDS)
        | {part: [_only(each, fields) for each in detail[part]] for part, fields in _PARTS.items()}
        for detail in details
    }


def history(helix):
    """Oldest first."""
    versions = helix.api("GET", "/history", limit=500)
    return [_only(entry, ("version", "at", "actor", "action", "hash")) for entry in reversed(versions)]


def remotes(helix):
    return {scope["name"]: scope["remotes"] for scope in helix.api("GET", "/scopes") if scope["remotes"]}


def settings(helix):
    return {each["name"]: each["value"] for each in helix.api("GET", "/settings") if each["origin"] == "settings"}


def _only(record, fields):
    return {field: record[field] for field in fields}
