"""Shows agents, tokens, budgets and activity in the read-only admin."""

from django.contrib import admin

from mcp_bridge.models import Activity, Agent, Budget, Token
from memory.admin import ReadOnlyAdmin

admin.site.register(Agent, ReadOnlyAdmin, list_display=["name", "first_seen", "last_seen", "revoked"])
admin.site.register(Token, ReadOnlyAdmin, list_display=["agent", "default_scope", "created_at"])
admin.site.register(Budget, ReadOnlyAdmin, list_display=["name", "tier", "tokens"])
admin.site.register(Activity, ReadOnlyAdmin, list_display=["at", "agent", "action", "error"])
