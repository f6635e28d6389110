import pytest

from helix_sdk.errors import HelixError
from tests.support import postgres

pytestmark = pytest.mark.postgres_only


def test_a_removed_member_is_refused_until_readmitted_and_what_they_wrote_stays(new_member):
    url = postgres.shared().new_database()
    ann, bob = new_member(url, "ann").start(), new_member(url, "bob").start()
    bob.run("note", "We deploy on Fridays")
    for name, refusal in (("ann", "yourself"), ("nobody", "no member")):
        with pytest.raises(HelixError, match=refusal):
            ann.api("POST", "/team/remove", {"name": name})
    ann.api("POST", "/team/remove", {"name": "bob"})
    assert ann.api("GET", "/status")["team"]["members"] == ["ann"]
    assert "bob" in ann.run("log").stdout
    assert "removed from the team" in bob.run("note", "Prices are in cents", check=False).stderr
    bob.stop()
    assert "removed from the team" in bob.run("search", "deploy", check=False).stderr
    bob.stop()
    ann.api("POST", "/team/readmit", {"name": "bob"})
    assert "Fridays" in bob.run("search", "deploy").stdout
