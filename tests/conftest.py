import os
import shutil
import tempfile

import django
import pytest
from hypothesis import settings

from helix_sdk.home import Home
from memory.core import runtime
from memory.modelhost import ModelHost
from tests.support import postgres
from tests.support.daemon import Helix
from tests.support.hub import running_hub
from tests.support.provision import CACHES

# Before anything reads them: no test sees the developer's home folder, keychain, browser, keys or Helix.
_SCRATCH_HOME = tempfile.mkdtemp(prefix="helix-tests-")
for _name in list(os.environ):
    if _name.startswith(("HELIX_", "XDG_", "GIT_DIR", "CODEX_HOME", "CLAUDE_")) or _name.endswith("_API_KEY"):
        del os.environ[_name]
os.environ.update(
    CACHES,
    HOME=_SCRATCH_HOME,
    USERPROFILE=_SCRATCH_HOME,
    HELIX_HOME=f"{_SCRATCH_HOME}/helix",
    PYTHON_KEYRING_BACKEND="keyring.backends.null.Keyring",
    BROWSER="true",
    TZ="UTC",
    DJANGO_SETTINGS_MODULE="helix_site.settings",
    DJANGO_ALLOW_ASYNC_UNSAFE="1",  # Playwright keeps an event loop running in the main thread.
)
if postgres.IS_BACKEND:
    os.environ["HELIX_DATABASE_URL"] = "postgresql://"  # Picks the backend. Each store is given its own database.
django.setup()
os.environ.pop("HELIX_DATABASE_URL", None)

from tests.support.store import Store, copy_home  # noqa: E402

del os.environ["DJANGO_SETTINGS_MODULE"]
settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

collect_ignore = ["real_clients"]  # `make test-clients` runs them.


def pytest_runtest_setup(item):
    if postgres.IS_BACKEND and item.get_closest_marker("sqlite_only"):
        pytest.skip("about the SQLite file")
    if not postgres.IS_BACKEND and item.get_closest_marker("postgres_only"):
        pytest.skip("`make test-postgres` runs it")


def pytest_unconfigure():
    postgres.remove_shared()
    shutil.rmtree(_SCRATCH_HOME, ignore_errors=True)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("migrated"))
    Store(home).open().close()
    return home


def _backend():
    return {"HELIX_DATABASE_URL": postgres.shared().new_database()} if postgres.IS_BACKEND else {}


def _fresh_runtime():
    """Only the model process is carried over from other tests, since it takes seconds to start."""
    return runtime.activated(runtime.Runtime(runtime.get(ModelHost)))


@pytest.fixture(autouse=True, scope="module")
def own_runtime():
    """The order of the files varies, so none may leave settings or caches to the next."""
    with _fresh_runtime():
        yield


@pytest.fixture
def store(migrated_home, tmp_path):
    """An empty store in this process. Nothing runs in the background until `store.drain()`."""
    with _fresh_runtime():
        opened = Store(copy_home(migrated_home, tmp_path / "store-home")).open()
        yield opened
        opened.close()


@pytest.fixture
def new_helix(tmp_path):
    """Makes homes whose daemons are not started yet, and stops them afterwards."""
    made = []

    def make(name="home", **environment):
        made.append(Helix(tmp_path / name, **{**_backend(), **environment}))
        return made[-1]

    yield make
    for each in made:
        each.stop()


@pytest.fixture
def helix(new_helix):
    return new_helix().start()


@pytest.fixture(scope="session")
def shared_helix(tmp_path_factory):
    """One daemon for the tests that keep to a scope of their own and never stop it."""
    running = Helix(tmp_path_factory.mktemp("shared"), **_backend()).start()
    yield running
    running.stop()


@pytest.fixture
def hub():
    with running_hub() as server:
        yield server
