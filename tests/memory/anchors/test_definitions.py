import pytest

from memory.anchors.definitions import definition_of
from memory.anchors.mentions import only_locates


@pytest.mark.parametrize(
    ("before", "definition", "after"),
    [
        (
            "x = 1",
            '@route(\n    "/",\n)\n@cached\nasync def total(\n    a,\n) -> int:\n    return a',
            "def other(): ...",
        ),
        ("class Cart:", '    def total(self):\n        return """\nfree text\n"""', "    def other(self): ..."),
        ("import { type total } from 'x';", "export function total(a) {\n  return a;\n}", "total(1);"),
        ("class Cart {", "  async total(a: number): Promise<void> {\n    go();\n  }", "  other() {\n  }\n}"),
        ("package cart", "func (c *Cart) total() int {\n\t*c = nil\n}", "func other() {}"),
        ("use a;", "#[inline]\npub fn total<T>(a: T)\nwhere\n    T: Copy,\n{\n    a\n}", "fn other() {}"),
        ("class Cart", "  def total\n    1\n  end", "  def other\n  end\nend"),
        ("other = 1", "total = {\n    'a': 1,\n}", "def f():\n    total = 2"),
        ("class Settings:", "    total: int = 5", "    other: int = 6"),
        ('"""The function total adds."""', "def total(): ...", "if (total()) {\n}"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_definition_is_cut_out_whole_and_alone(before, definition, after, line_end):
    text = f"\ufeff{before}\n\n{definition}\n\n# About the next.\n{after}\n".replace("\n", line_end)
    assert definition_of("total", text) == definition


@pytest.mark.parametrize(
    ("place", "text", "expected"),
    [
        ("cart.py", "`total()` in `cart.py` rounds", True),
        ("cart.py", "See cart.py::total", True),
        ("cart.py", "cart.py (total) rounds", True),
        ("Cart", "Cart.total rounds", True),
        ("Cart", "Cart.total rounds, and a Cart is frozen", False),
        ("cart.py", "cart.py has no I/O, and total rounds", False),
    ],
)
def test_a_file_or_class_may_be_only_a_symbols_address(place, text, expected):
    assert only_locates(place, ["total"], text) is expected
