"""Registers the agents app with Django, and connects its signals."""

from django.apps import AppConfig
from django.db.models.signals import pre_save


class McpBridgeConfig(AppConfig):
    name = "mcp_bridge"
    verbose_name = "Agents"

    def ready(self) -> None:
        from mcp_bridge import agents
        from mcp_bridge.activity import journal
        from memory.core import signals
        from memory.models import Scope

        pre_save.connect(agents.on_saving_scope, sender=Scope)
        signals.scope_renamed.connect(agents.follow_rename)
        signals.purged.connect(journal.erase_purged)
