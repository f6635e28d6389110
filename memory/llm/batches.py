"""Puts many small questions of one kind to a model at once, and never the same one twice."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.utils import timezone
from pydantic import BaseModel, ConfigDict, create_model

from memory.db.transactions import writing
from memory.history.commits import current_version
from memory.llm import router
from memory.llm.dialects import Prompt
from memory.llm.providers import configured
from memory.models import CachedAnswer, Commit
from memory.redaction import redact_value
from memory.stats import tallies
from memory.stats.tallies import Counted

MAX_QUESTIONS = 12
MAX_QUESTION_CHARS = 2000

Question = Mapping[str, str]


@dataclass(frozen=True)
class Answer:
    model: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Task:
    instructions: str
    fields: Mapping[str, Any]  # The type of each value of an answer.
    # Questions whose answers are known. They go with every batch, and a model that fails one is not believed.
    controls: Sequence[tuple[Question, Callable[[dict[str, Any]], bool]]] = ()


def answers_to(task: Task, questions: Sequence[Question]) -> list[Answer | None]:
    """Return an answer to each question, or None where no model answered."""
    if not questions or not configured():
        return [None] * len(questions)
    keys = [hashlib.sha256(json.dumps([task.instructions, question]).encode()).hexdigest() for question in questions]
    found = {key: Answer(**row.answer) for key, row in CachedAnswer.objects.in_bulk(keys).items()}
    for answer in found.values():
        tallies.count(Counted.LLM_CACHE_HITS, answer.model)
    unasked = {key: question for key, question in zip(keys, questions, strict=True) if key not in found}
    short = [key for key, question in unasked.items() if sum(map(len, question.values())) <= MAX_QUESTION_CHARS]
    for start in range(0, len(short), MAX_QUESTIONS):
        found |= _ask(task, {key: unasked[key] for key in short[start : start + MAX_QUESTIONS]})
    return [found.get(key) for key in keys]


def _ask(task: Task, questions: dict[str, Question]) -> dict[str, Answer]:
    version, shape = current_version(), _shape(task)
    numbered = enumerate([*questions.values(), *(question for question, _ in task.controls)], start=1)
    data = json.dumps({"items": [{"id": number, **question} for number, question in numbered]}, ensure_ascii=False)
    prompt = Prompt(task.instructions, data, _schema(shape, len(questions) + len(task.controls)))
    if (answered := router.ask(prompt, partial(_checked, task, shape, len(questions)))) is None:
        return {}
    model, by_number = answered
    answers = {key: Answer(model, by_number[n]) for n, key in enumerate(questions, start=1) if n in by_number}
    with writing():
        if not Commit.objects.filter(version__gt=version, action="purge").exists():
            rows = [CachedAnswer(key=key, answer=vars(answer), at=timezone.now()) for key, answer in answers.items()]
            CachedAnswer.objects.bulk_create(rows, ignore_conflicts=True)
    return answers


def _shape(task: Task) -> type[BaseModel]:
    fields: dict[str, Any] = {"id": int, **task.fields}
    return create_model("Answer", __config__=ConfigDict(extra="forbid"), **fields)


def _schema(shape: type[BaseModel], count: int) -> dict[str, Any]:
    # Without a bound on its lists, a small model goes on adding to them until the time runs out.
    answers = {"type": "array", "items": shape.model_json_schema(), "maxItems": count}
    return {
        "type": "object",
        "properties": {"answers": answers},
        "required": ["answers"],
        "additionalProperties": False,
    }


def _checked(task: Task, shape: type[BaseModel], asked: int, reply: Any) -> dict[int, dict[str, Any]]:
    if not isinstance(listed := reply.get("answers"), list) or not listed:
        raise ValueError("no answers")
    answers = [shape.model_validate(each).model_dump(mode="json") for each in listed]
    by_number = {answer.pop("id"): redact_value(answer) for answer in answers}
    if len(by_number) < len(answers) or not by_number.keys() <= set(range(1, asked + len(task.controls) + 1)):
        raise ValueError("an unknown or repeated id")
    for number, (_, is_right) in enumerate(task.controls, start=asked + 1):
        if number not in by_number or not is_right(by_number[number]):
            raise ValueError("a control question was failed")
    return by_number
