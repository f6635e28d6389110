import pytest

from memory.importers.steps import Command, Prompt, Reply
from memory.work.observer import Notebook, Observer

UNITS = ["a", "a ", "/a", "<a-b>", '"', "'a ", "we use ", "error: ", "<<a\n", "a\n", "\\", "no, ", "\ud800\0", "[ "]


@pytest.mark.parametrize("unit", UNITS, ids=ascii)
def test_a_long_run_of_one_thing_is_read_and_only_a_little_is_kept(unit):
    text, observer = unit * (200_000 // len(unit)), Observer(Notebook())
    for event in (Command(text, text, failed=True), Command(text, text), Reply(text), Prompt(text)):
        observer.see(event, checkout="/shop", folder="/shop")
    assert len(str(observer.notebook.progress).encode()) < 10_000
