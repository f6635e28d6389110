"""Installs the last commit in the ways that users do. Too slow for `make test`; `make test-installs` runs it."""

import shutil

import pytest

from tests.installs import main_job, upgrading
from tests.installs.environments import ROOT, Environment, build_wheel, clone, git_address
from tests.support.provision import MULTILINGUAL_MODEL

pytestmark = pytest.mark.timeout(3600)

AWKWARD = "Zoë's café files"
# Each source meets both extras. `full` is always pinned, so that a CPU build of PyTorch that pip can find is taken.
INSTALLS = [
    ("3.11", "git", "base", "unpinned", "awkward"),
    ("3.13", "wheel", "base", "pinned", "awkward"),
    ("3.11", "wheel", "full", "pinned", "plain"),
    ("3.11", "git", "full", "pinned", "plain"),
]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    built = build_wheel(clone(folder / "source"), folder / "dist")
    shutil.rmtree(folder / "source")
    return built


@pytest.fixture
def new_environment(tmp_path):
    """Each is deleted at once, since one with PyTorch can take several gigabytes."""
    yield lambda name, version: Environment(tmp_path / "environments" / name, version)
    shutil.rmtree(tmp_path / "environments", ignore_errors=True)


@pytest.mark.parametrize(("python", "source", "extra", "pins", "path"), INSTALLS)
def test_an_installation_does_the_main_job(
    request, new_environment, new_helix, tmp_path, python, source, extra, pins, path
):
    name, is_full = AWKWARD if path == "awkward" else "user", extra == "full"
    user_folder = tmp_path / name
    if source == "git":
        address = git_address(clone(tmp_path / "repository"))
    else:
        address = request.getfixturevalue("wheel").as_uri()
    environment = new_environment(name, python)
    environment.install(f"helix-strand{'[full]' * is_full} @ {address}", pinned=pins == "pinned")
    packages = environment.packages()
    print(packages)
    assert ("torch" in packages) == is_full

    own = {"programs": environment.programs, "HOME": str(user_folder), "USERPROFILE": str(user_folder)}
    helix, other = new_helix(f"{name}/helix", **own), new_helix(f"{name}/other", **own)
    main_job.one_agent_tells_and_another_recalls(helix)
    main_job.a_correction_replaces_the_old_fact(helix)
    main_job.a_repository_is_learned(helix, user_folder / "shop")
    main_job.the_pages_load_with_their_files(helix)
    main_job.the_memory_travels(helix, other, user_folder / f"{name}.dna")
    main_job.a_connected_agent_passes_the_doctor(helix, user_folder, is_full=is_full)
    if is_full:
        other.run("config", "embedding_model", MULTILINGUAL_MODEL)
        other.run("wait")
        found = other.json("search", "¿Qué base de datos usamos para las facturas?", "--scope", main_job.SCOPE)
        assert (found["memories"][0]["content"], found["notice"]) == (main_job.DECISION, "")
        assert MULTILINGUAL_MODEL in other.json("status")["embedding_space"]
    for each in (helix, other):
        main_job.the_log_has_no_error(each)


def test_pip_upgrades_a_running_helix(new_environment, new_helix, wheel, tmp_path):
    source = clone(tmp_path / "next")
    upgrading.make_next_release(source / "helix_site", source / "sdks" / "python" / "helix_sdk")
    with (source / "frontend" / "src" / "main.tsx").open("a") as script:
        script.write('document.body.dataset.release = "next";\n')  # The built files are named by their hash.
    next_wheel = build_wheel(source, tmp_path / "dist")
    environment = new_environment("upgraded", "3.11")
    environment.install(wheel, pinned=True)
    helix = new_helix(programs=environment.programs)
    upgrading.upgrade_while_an_agent_writes(helix, lambda: environment.install("--upgrade", next_wheel))
    main_job.the_log_has_no_error(helix)


@pytest.mark.parametrize("python", ["3.11", "3.13"])
def test_the_sdk_installs_alone_and_starts_the_helix_on_the_path(new_environment, new_helix, tmp_path, python):
    environment, helix = new_environment("sdk", python), new_helix()
    environment.install(git_address(clone(tmp_path / "repository")) + "#subdirectory=sdks/python")
    assert set(environment.packages()) - {"pip", "setuptools"} == {"helix-strand-sdk", "filelock", "platformdirs"}
    example = ROOT / "sdks" / "python" / "examples" / "remember.py"
    said = environment.python(example, env={**helix.environment, "PATH": str(helix.programs)})
    assert "We chose SQLite for the cache" in said
