import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from memory.core.errors import Unavailable
from memory.modelhost import ModelHost

PAIR = [("The cache holds 100 entries.", "The cache now holds 500 entries.")]


@pytest.fixture
def make_host(request):
    def make(**options):
        host = ModelHost(**options)
        request.addfinalizer(host.close)
        return host

    return make


def eventually(check):
    while not (result := check()):  # The suite's timeout ends a wait that never does.
        time.sleep(0.02)
    return result


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_nothing_starts_until_there_is_work(make_host):
    host = make_host()
    assert host.judge([]) == []
    assert len(host.embed("any", [])) == 0
    assert host.pid is None


def test_a_killed_child_fails_one_call_and_its_successor_leaves_when_idle(make_host):
    host = make_host(idle_seconds=1)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(host.judge, PAIR)
        psutil.Process(eventually(lambda: host.pid)).kill()
        with pytest.raises(Unavailable, match="stopped"):
            call.result()
    assert host.judge(PAIR)[0].supersede > 0.8
    assert eventually(lambda: host.pid is None)


def test_a_silent_child_is_ended_and_not_restarted_for_ever(make_host):
    host = make_host(answer_seconds=0.05)
    for _ in range(2):
        with pytest.raises(Unavailable, match="hung"):
            host.judge([("long enough to fill the pipe " * 10_000, "text")])
        assert host.pid is None
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Unavailable, match="hung"):
        patch.delattr(subprocess, "Popen")
        host.judge(PAIR)


def test_closing_interrupts_a_call_and_the_child_never_had_the_passphrase(make_host, monkeypatch):
    monkeypatch.setenv("HELIX_PASSPHRASE", "made up")
    host = make_host()
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(host.judge, PAIR)
        environment = eventually(psutil.Process(eventually(lambda: host.pid)).environ)
        host.close()
        with pytest.raises(Unavailable):
            call.result()
    assert "HELIX_PASSPHRASE" not in environment
    assert environment["HF_HUB_DISABLE_TELEMETRY"] == "1"


def test_the_child_dies_with_a_parent_killed_mid_load():
    script = "from memory.modelhost import ModelHost; ModelHost(idle_seconds=3600).judge([('a', 'b')])"
    parent = psutil.Popen([sys.executable, "-c", script])
    child = eventually(lambda: [p for p in parent.children(recursive=True) if p.memory_info().rss > 100e6])[0]
    parent.kill()
    parent.wait()
    assert eventually(lambda: has_ended(child))


def test_prints_stay_off_the_protocol_pipe():
    script = (
        "import os; from memory.core.subprocesses import claim_pipes; _, out = claim_pipes();"
        "print('noise', flush=True); os.write(1, b'noise'); out.write(b'reply'); out.flush()"
    )
    assert subprocess.run([sys.executable, "-c", script], input=b"", capture_output=True).stdout == b"reply"
