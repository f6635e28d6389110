"""Serves the REST route that reports the use and cost of language models."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from memory.api.upkeep import Period
from memory.core import options
from memory.llm import meter, providers
from memory.llm.router import problem_of

router = Router()


class ProviderOut(Schema):
    model: str = Field(description="`provider/model`.")
    problem: str = Field(description="What it lacks, or how its last call failed. Empty if all is well.")
    warning: str


class ModelUseOut(Schema):
    model: str
    calls: int
    failures: int
    cache_hits: int
    tokens_in: int
    tokens_out: int
    cost: float | None = Field(description="An estimate in US dollars. Null where the price is not known.")


class UsageOut(Schema):
    providers: list[ProviderOut] = Field(description="In the order tried. Empty when language models are off.")
    calls_today: int
    daily_cap: int
    models: list[ModelUseOut] = Field(description="Totals for the period.")


@router.get("/llm/usage", response=UsageOut)
def get_llm_usage(request: HttpRequest, period: Query[Period]) -> dict[str, Any]:
    return {
        "providers": [
            {"model": provider.label, "problem": problem_of(provider), "warning": provider.warning}
            for provider in providers.configured()
        ],
        "calls_today": meter.calls_today(),
        "daily_cap": options.current().llm_daily_cap,
        "models": meter.use(days=period.days),
    }
