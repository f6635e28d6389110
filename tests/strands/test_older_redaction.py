from dataclasses import replace

import pytest

from benchmarks.redaction import lines
from memory.core.limits import MAX_MEMORY_BYTES
from memory.history.commits import commit
from memory.history.verify import first_broken_version


@pytest.mark.parametrize("way_in", ["restore", "merge"])
def test_texts_that_weaker_rules_let_through_still_arrive(ann, bob, way_in):
    given = "\n\n".join(lines("given.txt", blind=False)).replace("§", "Zt4mWq8rKd")
    row = "Password (a): ab12cd\n"  # Its marker is longer than its secret, and the text is at the limit.
    for text in (given, row * (MAX_MEMORY_BYTES // len(row))):
        memory_id = ann.note(f"A note of {len(text)} letters")
        state = ann.states()[memory_id]
        with commit(actor="user", action="edit") as change:
            change.put(replace(state, content=text))
    assert getattr(bob, way_in)(ann.export(bob)).redacted == 2
    assert (len(bob.active()), first_broken_version()) == (2, None)
    assert "Zt4mWq8rKd" not in bob.dump()
    ann.pull(bob)
    assert ann.states() == bob.states()
