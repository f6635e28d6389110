"""Use that adds no memory adds nothing lasting: not to a table, a folder, a log, or the daemon's own memory."""

import os
import subprocess
import sys
import threading
from collections import deque
from datetime import datetime, timedelta
from inspect import signature
from itertools import count

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from helix_site.daemon import idle, logs
from helix_site.daemon.chores import STORE_CHORES
from helix_site.web import signin
from mcp_bridge import agents, limits, threads
from mcp_bridge.activity import journal
from mcp_bridge.hooks import conversations
from mcp_bridge.hooks import service as hooks
from mcp_bridge.models import Agent
from mcp_bridge.tools.dispatch import call_tool
from memory.anchors import checkouts
from memory.core import runtime
from memory.core.caller import owner
from memory.embedding import onnx, onnx_session
from memory.embedding.hub import cached_file
from memory.jobs import tasks
from memory.models import CachedAnswer
from memory.services import reply_log
from memory.stats import usage
from strands import backups, files, monitor
from tests.support.daemon import eventually
from tests.support.memories import judged_by_rules
from tests.support.store import git, make_repository

DECISION = "We decided to keep VAT in tax.py because it changes every year."
SMALL = 3
CAPS = [
    (journal, "MAX_ENTRIES"),
    (reply_log, "MAX_REPLIES"),
    (conversations, "MAX_CONVERSATIONS"),
    (usage, "MAX_REMEMBERED_SHOWINGS"),
    (signin, "MAX_UNUSED"),
    (signin, "MAX_SESSIONS"),
    (tasks, "KEPT_FINISHED"),
    (checkouts, "MAX_PER_SCOPE"),
    (backups, "KEPT_PER_OTHER_REASON"),
]


@pytest.fixture
def wait_days(monkeypatch):
    class Later(datetime):
        ahead = timedelta()

        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + cls.ahead

    def wait(days):
        Later.ahead += timedelta(days=days)

    monkeypatch.setattr(timezone, "datetime", Later)
    return wait


def own_globals():
    modules = [module for name, module in sys.modules.items() if name.partition(".")[0] in logs.OWN_PACKAGES]
    return {f"{each.__name__}.{name}": value for each in modules for name, value in vars(each).items()}


def held_in_memory():
    held = own_globals()
    for kind, part in runtime._active[-1].parts.items():
        held[kind.__qualname__] = part
        held |= {f"{kind.__qualname__}.{name}": value for name, value in vars(part).items()}
    return held


def sizes(home):
    """Of every table, folder and container in memory, so that a new one is measured without being named here."""
    containers = {
        name: value for name, value in held_in_memory().items() if isinstance(value, dict | set | list | deque)
    }
    return {
        **{model._meta.label: model.objects.count() for model in apps.get_models()},
        **{folder.name: len(list(folder.iterdir())) for folder in home.path.iterdir() if folder.is_dir()},
        **{name: len(value) for name, value in containers.items() if not name.endswith("__")},
    }


def sign_in():
    browser = Client(headers={"host": "127.0.0.1"})
    browser.get(signin.new_link(0).removeprefix("http://127.0.0.1:0"))
    return browser.session.session_key


def visit(store, project, number):
    """A new agent, in a new conversation and worktree, that says nothing new."""
    git(project, "worktree", "add", "--detach", str(folder := project.with_name(f"worktree-{number}")))
    caller = limits.caller_for(agent := agents.enrolled(f"client-{number}"), folder=str(folder))
    agents.mark_seen(agent)
    hooks.context_for(caller, session=str(number), prompt=f"Where is VAT kept, take {number}?")
    call_tool(caller, "memory_search", {"query": "VAT"})
    call_tool(caller, "memory_note", {"text": DECISION}, retry_key=str(number))
    call_tool(caller, "memory_write", {"content": "ok thanks\n" * 300})
    CachedAnswer.objects.create(key=str(number), answer={}, at=timezone.now())
    signin.new_link(0)
    sign_in()
    os.utime(files.held(files.new_held()), (0, 0))
    task = tasks.start("backup", lambda _: backups.back_up("manual"))
    eventually(lambda: task.state == "done")


def test_year_after_year_of_use_leaves_no_more_behind(store, tmp_path, monkeypatch, wait_days):
    for module, name in CAPS:
        monkeypatch.setattr(module, name, SMALL)
    monkeypatch.setattr(monitor.current(), "next_try", float("inf"))  # Its daily backups have a test of their own.
    project, numbers, measured = make_repository(tmp_path / "shop"), count(), []
    (project / "tax.py").write_text("RATE = 19\n")
    git(project, "add", ".")
    git(project, "commit", "-m", "Add the rate")
    judged_by_rules(store).note(DECISION, folder=project)

    for _ in range(3):
        wait_days(401)
        for _ in range(SMALL + 1):
            visit(store, project, next(numbers))
        store.drain()
        for chore in STORE_CHORES:
            chore.run()
        store.drain()
        measured.append(sizes(store.home))

    _, earlier, later = measured
    assert [
        name
        for name in ("mcp_bridge.Receipt", "memory.Tally", "memory.Checkout", "sessions.Session")
        if not later[name]
    ] == []
    assert {name: (earlier[name], later[name]) for name in earlier if later[name] > earlier[name]} == {}


def test_every_cache_of_results_has_a_size(store):
    caches = {name: value for name, value in own_globals().items() if hasattr(value, "cache_parameters")}

    endless = [name for name, cache in caches.items() if cache.cache_parameters()["maxsize"] is None]
    assert len(caches) > len(endless)
    # Its argument is the home, and a daemon has one.
    assert [name for name in endless if signature(caches[name]).parameters] == ["strands.placement.warning"]


def test_a_thread_that_was_busy_when_the_daemon_went_quiet_still_gives_up_its_cache(store, monkeypatch):
    released, may_finish = [], threading.Event()
    monkeypatch.setattr(threads, "release_cache", lambda: released.append(threading.get_ident()))
    busy = threads._readers.submit(lambda: may_finish.wait(60) and threading.get_ident())
    store.listed()
    for _ in range(2):
        idle.release_memory_if_idle()
    eventually(lambda: len(released) == threads.READERS + threads.WRITERS)

    may_finish.set()

    eventually(lambda: idle.release_memory_if_idle() or busy.result() in released, seconds=20)


def test_the_oldest_browser_is_signed_out_to_make_room(store, monkeypatch):
    monkeypatch.setattr(signin, "MAX_SESSIONS", SMALL)

    keys = [sign_in() for _ in range(SMALL + 2)]

    assert set(Session.objects.values_list("pk", flat=True)) == set(keys[-SMALL:])


def test_an_agent_that_the_owner_set_something_for_is_never_dropped(store, wait_days):
    for name in ("gone", "revoked", "read-only", "scoped", "holder"):
        agents.mark_seen(agents.enrolled(name))
    agents.set_revoked(name="revoked", revoked=True)
    agents.set_limits(caller=owner(), name="read-only", limits=limits.Limits(read_only=True))
    agents.set_limits(caller=owner(), name="scoped", limits=limits.Limits(scopes=["global"]))
    agents.issue_token(caller=owner(), name="holder")
    wait_days(401)

    agents.drop_long_gone()

    assert set(Agent.objects.values_list("name", flat=True)) == {"revoked", "read-only", "scoped", "holder"}


def test_a_flood_of_failures_goes_to_a_log_that_rotates_and_none_to_stderr(tmp_path):
    program = """
import logging, pathlib, sys, threading, warnings
from helix_site.daemon import logs

class Untidy:
    def __del__(self):
        1 / 0

logs.MAX_BYTES = 5000
logs.configure(pathlib.Path(sys.argv[1]) / "daemon.log")
for number in range(200):
    logging.getLogger("memory").error("job failed")
    logging.getLogger("a.library").warning("anything")
    warnings.warn(str(number))
    threading.Thread(target=lambda: 1 / 0).start()
    Untidy()
"""

    result = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, check=True)

    assert result.stderr == b""
    assert [path.stat().st_size <= 5000 for path in tmp_path.iterdir()] == [True] * 3


def test_optimised_models_of_earlier_runtimes_are_dropped(tmp_path):
    for number in range(5):
        (tmp_path / f"onnxruntime-0.{number}").mkdir()
        os.utime(tmp_path / f"onnxruntime-0.{number}", (number, number))

    onnx_session.open_session(cached_file(onnx.REPOSITORY, onnx.MODEL_FILE), tmp_path)

    *earlier, current = sorted(tmp_path.iterdir())
    assert ([path.name for path in earlier], bool(list(current.iterdir()))) == (
        ["onnxruntime-0.3", "onnxruntime-0.4"],
        True,
    )
