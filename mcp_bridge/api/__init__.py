"""Groups the REST routes into those that any token may call and those for the owner."""

from ninja import Router

from mcp_bridge.api import activity, agents, capture, connections, hooks, playground, tools

for_agents = Router()
for_agents.add_router("", tools.router)
for_agents.add_router("", hooks.router)

for_owner = Router()
for module in (agents, connections, capture, activity, playground):
    for_owner.add_router("", module.router)
