from django.apps import AppConfig


class McpBridgeConfig(AppConfig):
    name = "mcp_bridge"
    verbose_name = "Agents"

    def ready(self) -> None:
        from mcp_bridge.activity import journal
        from mcp_bridge.tools import receipts
        from memory import signals
        from memory.background import worker

        worker.schedule(receipts.drop_expired, every_seconds=600)
        worker.schedule(journal.flush_gently, every_seconds=5)
        signals.purged.connect(journal.erase_purged)
