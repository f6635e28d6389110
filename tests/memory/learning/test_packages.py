import pytest

from tests.support.memories import cards
from tests.support.store import make_repository

FIRST, SECOND = "The dev server runs on port 3000", "The dev server runs on port 4000"


@pytest.fixture
def shop(tmp_path):
    top = make_repository(tmp_path / "shop")
    for folder in ("apps/web/src", "apps/admin", "backend/api", "docs"):
        (top / folder).mkdir(parents=True)
    (top / "backend/pyproject.toml").touch()
    (top / "package.json").write_text("{}")
    return top


def packages(store, shop):
    return {card["content"]: card.get("packages") for card in cards(store, folder=shop).values()}


@pytest.mark.parametrize(("tool", "argument"), [("memory_note", "text"), ("memory_write", "content")])
def test_notes_from_two_packages_both_stay_each_with_its_package(store, shop, tool, argument):
    store.tool(tool, **{argument: FIRST}, folder=shop / "apps/web/src")
    store.tool(tool, **{argument: SECOND}, folder=shop / "backend/api")
    store.drain()
    assert packages(store, shop) == {FIRST: ["apps/web"], SECOND: ["backend"]}
    assert not any("conflicts_with" in card for card in cards(store, folder=shop).values())
    assert f"{FIRST} (in apps/web)" in store.tool("memory_context", folder=shop)


@pytest.mark.parametrize(("first", "second"), [("apps/web/src", "apps/web"), ("docs", "")])
def test_a_correction_from_the_same_package_retires(store, shop, first, second):
    store.note(FIRST, folder=shop / first)
    store.note(SECOND, folder=shop / second)
    store.drain()
    assert store.listed(folder=shop) == [SECOND]


@pytest.mark.parametrize(("first", "second"), [("", "apps/web"), ("apps/web", "")])
def test_a_correction_between_a_package_and_the_top_is_only_flagged(store, shop, first, second):
    old, new = store.note(FIRST, folder=shop / first), store.note(SECOND, folder=shop / second)
    store.drain()
    assert cards(store, folder=shop)[old]["conflicts_with"] == [new]


def test_what_holds_in_two_packages_outlives_a_correction_in_one(store, shop):
    old = store.note(FIRST, folder=shop / "apps/web")
    assert store.note(FIRST, folder=shop / "apps/admin") == old
    store.note(SECOND, folder=shop / "apps/web")
    store.drain()
    assert packages(store, shop) == {FIRST: ["apps/admin", "apps/web"], SECOND: ["apps/web"]}


def test_a_note_for_every_project_has_no_package(store, shop):
    store.note(FIRST, folder=shop / "apps/web", scope="global")
    assert packages(store, shop) == {FIRST: None}
