"""After any run of edits, renames and branch switches, a checkout is served what a fresh import of it would store."""

import shutil
from itertools import count

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory.core import options
from memory.core.caller import owner
from memory.history.commits import current_version
from memory.services.ingest import ingest
from tests.support.documents import Project
from tests.support.store import git

NAMES = st.sampled_from(["AGENTS.md", "CLAUDE.md", "api/AGENTS.md", ".cursor/rules/style.mdc", "CONTRIBUTING.md"])
RULES = st.lists(st.sampled_from([f"Always run check {name} first" for name in "abcdef"]), min_size=1, max_size=4)
STEPS = st.one_of(
    st.tuples(st.just("write"), NAMES, RULES),
    st.tuples(st.just("write"), NAMES, RULES),
    st.tuples(st.just("rename"), NAMES, NAMES),
    st.tuples(st.just("delete"), NAMES),
    st.tuples(st.just("switch"), st.sampled_from(["main", "one", "two"])),
    st.tuples(st.just("merge"), st.sampled_from(["main", "one", "two"])),
)
_numbers = count()


def take(project, step, *arguments):
    path = project.folder / arguments[0]
    if step == "write":
        project.write({arguments[0]: arguments[1]})
    elif step == "rename" and path.exists():
        (project.folder / arguments[1]).parent.mkdir(parents=True, exist_ok=True)
        path.replace(project.folder / arguments[1])
    elif step == "delete":
        path.unlink(missing_ok=True)
    elif step == "switch":
        project.commit().git("switch", arguments[0])
    elif step == "merge":
        project.commit().git("checkout", arguments[0], "--", ".")


def said(cards):
    return sorted((card["source"], card["content"], card["type"]) for card in cards)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(STEPS, st.booleans()), min_size=6, max_size=12))
def test_following_ends_where_a_fresh_import_would(store, tmp_path, steps):
    options.apply(options.Options(judge_model=False))
    name = f"shop{next(_numbers)}"
    project = Project(store, tmp_path / name, {"GEMINI.md": ["Sign every tag"], "AGENTS.md": ["Squash first"]})
    project.git("remote", "set-url", "origin", f"https://example.invalid/{name}.git")
    for branch in ("one", "two"):
        project.git("branch", branch)
    project.ingest()

    for step, recalls in [*steps, (("delete", "none"), True)]:
        take(project, *step)
        if not recalls:
            continue
        project.follow()
        copy = shutil.copytree(
            project.folder, tmp_path / f"copy{next(_numbers)}", ignore=shutil.ignore_patterns(".git")
        )
        git(copy, "init")
        ingest(caller=owner(), path=copy)
        assert said(project.cards()) == said(Project(store, copy).cards())

        version = current_version()
        project.follow()
        assert current_version() == version
