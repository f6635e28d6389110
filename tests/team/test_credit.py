from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.dashboard.conftest import browser, dashboard_of  # noqa: F401
from tests.support import postgres
from tests.support.daemon import Helix

pytestmark = pytest.mark.postgres_only
SEALED = {"HELIX_STRAND_PASSPHRASE": "a long enough phrase"}


def test_nothing_that_a_teammate_wrote_or_brought_is_shown_as_yours(new_member, dashboard_of, tmp_path):  # noqa: F811
    url = postgres.shared().new_database()
    with ThreadPoolExecutor() as pool:
        ann, bob = pool.map(Helix.start, [new_member(url, name) for name in ("ann", "bob")])
    before_the_team = new_member("", "laptop")
    brought = before_the_team.json("note", "Pallets are counted on Fridays")["id"]
    before_the_team.run("export", tmp_path / "bob.dna", **SEALED)
    bob.run("merge", tmp_path / "bob.dna", "--yes", **SEALED)
    written = bob.json("note", "Forklifts are charged overnight")["id"]
    bob.api("POST", "/memories/relate", {"from_id": written, "to_id": brought, "relation": "contradicts"})

    dashboard = dashboard_of(ann)
    card = dashboard.open("/review").get_by_role("article")
    expect(card).to_contain_text("from another device")
    expect(card).to_contain_text("from bob")
    dashboard.open("/memories", open=brought)
    expect(dashboard.panel.get_by_role("region", name="Where it came from")).to_contain_text("another deviceTheir own")
