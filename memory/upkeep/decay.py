"""Works out how far a memory has faded. It is pure and runs on demand, so time alone never writes to the store."""

import math
from datetime import datetime

from memory.core.options import Options
from memory.core.vocabulary import MemoryType
from memory.models import Freshness, Memory

# Three half-lives.
FADED = 0.125
# From this importance a memory never fades: the owner, or its type, says that it matters.
IMPORTANT = 0.7


def half_lives(options: Options) -> dict[MemoryType, float]:
    """Return the half-life in days of each type that fades.

    Who the user is, and what was decided or agreed, never do.
    """
    days = {
        MemoryType.EPISODE: options.episode_half_life_days,
        MemoryType.SNIPPET: options.fact_half_life_days,
        MemoryType.FACT: options.fact_half_life_days,
    }
    return {kind: value for kind, value in days.items() if value}


def strength(memory: Memory, use: Freshness | None, recalls: int, now: datetime, options: Options) -> float:
    """Return a memory's strength, which is 1 when it was just written, restated or recalled.

    Each doubling of its recalls makes it last a half-life longer.
    """
    half_life = half_lives(options).get(MemoryType(memory.type))
    if half_life is None or memory.pinned or memory.importance >= IMPORTANT:
        return 1.0
    used_at = [use.recalled_at, use.retold_at] if use else []
    last_used = max([memory.updated_at, *filter(None, used_at)])
    idle_days = max((now - last_used).total_seconds() / 86400, 0)
    recalls = max(recalls, use.recalls if use else 0)  # This home counts its own, and a team everyone's.
    return math.pow(0.5, idle_days / (half_life * (1 + math.log2(1 + recalls))))
