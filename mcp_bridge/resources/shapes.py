"""Defines what each resource holds. `note` says why a list is empty or cut short."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.

from mcp_bridge.budgets import Tier


class _Noted(TypedDict):
    note: NotRequired[str]


class GraphResource(_Noted):
    nodes: list[dict[str, Any]]
    edges: list[dict[str, Any]]
    clusters: NotRequired[list[dict[str, list[str]]]]


class ManifestResource(TypedDict):
    schema_version: int
    strand_id: str
    version: int
    history_head: str | None
    embedding_space: str
    scope: str
    counts: dict[str, Any]


class CatalogTool(TypedDict):
    name: str
    description: str
    input_schema: dict[str, Any]
    writes: bool
    allowed: bool


class ToolsResource(TypedDict):
    tools: list[CatalogTool]


class AgentSession(TypedDict):
    name: str
    status: Literal["active", "idle", "revoked"]
    first_seen: str
    last_seen: str


class SessionsResource(_Noted):
    sessions: list[AgentSession]


class UsableModel(TypedDict):
    id: str
    role: Literal["embedding", "judge", "chat"]


class ModelsResource(_Noted):
    models: list[UsableModel]


class ToolRoute(TypedDict):
    name: str
    accepts: list[str]
    produces: list[str]
    intent_keywords: list[str]
    typical_use: str
    limitations: str
    supersedes: list[str]


class RoutingResource(TypedDict):
    tools: list[ToolRoute]
    policy: str


class ContextBudget(TypedDict):
    name: str
    tier: Tier
    budget_tokens: int
    k: int
    is_set: bool


class BudgetsResource(_Noted):
    budgets: list[ContextBudget]
    fallback: ContextBudget
    yours: ContextBudget
    policy: str


class Category(TypedDict):
    name: str
    count: int
    recent_keys: list[str]
    recent_previews: list[str]


class CategoriesResource(_Noted):
    categories: list[Category]


class ToolDefaults(TypedDict):
    name: str
    count: int
    common_inputs: dict[str, Any]


class DefaultsResource(_Noted):
    tools: list[ToolDefaults]


class PlanProcedure(TypedDict):
    id: str
    trigger: str


class Plan(TypedDict):
    intent: str
    count: int
    tools: list[str]
    procedures: list[PlanProcedure]
    memories: list[str]
    last_seen: str


class PlansResource(_Noted):
    plans: list[Plan]
