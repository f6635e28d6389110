"""Runs long operations that someone is watching, such as an import, each in a thread that reports its progress."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from django.db import connections

from memory.core import runtime, signals
from memory.core.errors import Conflict, Forbidden, HelixError, InvalidInput, NotFound, Unavailable, explain
from memory.ids import new_id

logger = logging.getLogger(__name__)

KEPT_FINISHED = 20

Progress = Callable[[float], None]


@dataclass
class Task:
    kind: str
    id: str = field(default_factory=new_id)
    state: Literal["running", "done", "failed"] = "running"
    fraction: float = 0.0
    result: Any = None
    error: HelixError | None = None

    def report(self, fraction: float) -> None:
        """Record the task's progress, or end the task if the daemon is stopping."""
        if runtime.get(Tasks).stopping.is_set():
            raise Unavailable("The daemon stopped before this finished.", "Run it again.")
        self.fraction = fraction
        signals.progressed.send_robust(Task)


@dataclass
class Tasks:
    by_id: dict[str, tuple[Task, threading.Thread]] = field(default_factory=dict)
    stopping: threading.Event = field(default_factory=threading.Event)


def start(kind: str, work: Callable[[Task], Any]) -> Task:
    finished = [task.id for task, _ in list(_known().values()) if task.state != "running"]
    for task_id in finished[:-KEPT_FINISHED]:
        _known().pop(task_id, None)
    task = Task(kind)
    thread = threading.Thread(target=_run, args=[task, work], name=f"helix-{kind}", daemon=True)
    _known()[task.id] = task, thread
    thread.start()
    return task


def get(task_id: str) -> Task:
    if task_id not in _known():
        raise NotFound("That task is not known; the daemon may have restarted.", "Run it again.")
    return _known()[task_id][0]


def running() -> list[Task]:
    return [task for task, _ in list(_known().values()) if task.state == "running"]


def drop_finished() -> None:
    for task, _ in list(_known().values()):
        if task.state != "running":
            _known().pop(task.id, None)


def stop_all(timeout: float) -> None:
    runtime.get(Tasks).stopping.set()
    for _, thread in list(_known().values()):
        thread.join(timeout)


def _known() -> dict[str, tuple[Task, threading.Thread]]:
    return runtime.get(Tasks).by_id


def _run(task: Task, work: Callable[[Task], Any]) -> None:
    try:
        task.result = work(task)
        task.fraction, task.state = 1.0, "done"
    except Exception as error:
        if isinstance(error, InvalidInput | NotFound | Conflict | Forbidden):  # Those are answers, not faults.
            logger.info("task refused", extra={"kind": task.kind, "code": error.code})
        else:
            logger.exception("task failed", extra={"kind": task.kind})
        task.error, task.state = explain(error), "failed"
    finally:
        connections.close_all()
        signals.progressed.send_robust(Task)
