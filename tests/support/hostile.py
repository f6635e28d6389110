"""Values that break careless code, and the checks that every answer to them must pass."""

import math
import os
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, models
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from memory.core.errors import HelixError

# `FUZZ_DEPTH=30 make test ARGS=tests/bad_input` tries thirty times as many examples.
DEPTH = int(os.environ.get("FUZZ_DEPTH", "1"))

TEXTS = [
    "a\0b",
    "half \ud83d",
    "\udce9t\udce9",
    "",
    " \n\t",
    "x" * 300,
    "İß\ufdfa" * 66,  # Each grows when its case or its normal form changes.
    "9" * 5000,
    "²٣",
    "project:a\0\ud800",
    "project:" + "İ" * 100,
    "0001-01-01T00:00:00+23:59",
    "9999-12-31T23:59:59-23:59",
    "9999-12-31",
    '"a" AND (b* OR NEAR(c, ^d) -\'%_\\',
    "%s {0} \\1 $(x)",
    "\u202e\u2028\x85\ufeff\x1b[31m",
    "[" * 3000,
]
NUMBERS = [-1, 0, 2**31, 2**63, -(2**63) - 1, 10**400, 1e308, 0.5, math.nan, math.inf]

texts = st.one_of(
    st.sampled_from(TEXTS),
    st.text(st.characters(exclude_categories=()), max_size=30),
    st.lists(st.sampled_from([*TEXTS[:3], "We use ", "pnpm", "\n", "`", ": ", "中文", "- "]), max_size=6).map("".join),
)
scalars = st.one_of(texts, st.sampled_from(NUMBERS), st.sampled_from([None, True, False]))
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3), max_leaves=5
)


def fuzzing(examples, **others):
    """Settings for a test that keeps one store for all of its examples, which makes shrinking meaningless."""
    phases = [Phase.explicit, Phase.generate]
    return settings(max_examples=examples * DEPTH, suppress_health_check=list(HealthCheck), phases=phases, **others)


@st.composite
def altered(draw, value):
    """JSON data with one member, at any depth, replaced or dropped."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 9)) == 9:
        return draw(texts if isinstance(value, str) and draw(st.booleans()) else values)
    copy = value.copy()
    key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    if draw(st.integers(0, 7)) == 7:
        del copy[key]
    else:
        copy[key] = draw(altered(copy[key]))
    return copy


@st.composite
def damaged(draw, data):
    """Bytes with a few stretches cut, repeated or overwritten."""
    for _ in range(draw(st.integers(1, 3))):
        chance = draw(st.randoms(use_true_random=True))
        start = chance.randint(0, len(data))
        end = min(start + chance.choice([0, 1, 1, 2, 4, 40, len(data)]), len(data))
        length = end - start
        fillers = [b"", data[start:end] * 2, chance.randbytes(length or 1), b"\0" * length, b"\xff" * length]
        data = data[:start] + chance.choice(fillers) + data[end:]
    return data


@contextmanager
def done_or_refused():
    """Lets a refusal pass if it names a cause and a fix, and could be printed."""
    try:
        yield
    except HelixError as error:
        assert error.code != "error" and error.message and error.hint, repr(error)


@contextmanager
def strict_parameters():
    """Fails on a value that SQLite takes and a stricter database would not."""

    def check(execute, sql, parameters, many, context):
        rows = list(parameters) if many else [parameters or ()]
        for value in (value for row in rows for value in row):
            assert not (isinstance(value, str) and "\0" in value), sql
            assert not (isinstance(value, float) and not math.isfinite(value)), sql
        return execute(sql, rows if many else parameters, many, context)

    with connection.execute_wrapper(check):
        yield


def misfits():
    """The columns that hold a NUL, or text longer than they declare."""
    found = set()
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, models.CharField | models.TextField | models.JSONField):
                stored = model.objects.values_list(field.name, flat=True)
                if any(_has_nul(value) or (field.max_length and len(value) > field.max_length) for value in stored):
                    found.add(str(field))
    return found


def _has_nul(value):
    if isinstance(value, dict | list):
        return any(map(_has_nul, [*value, *value.values()] if isinstance(value, dict) else value))
    return isinstance(value, str) and "\0" in value
