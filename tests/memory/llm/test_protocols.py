import time
from email.utils import formatdate

import pytest

from memory.llm.dialects import MAX_REPLY_TOKENS, Prompt, call_for
from memory.llm.failures import failure_for
from memory.llm.providers import Provider

OLLAMA = Provider("ollama", "ollama", "", "small")


@pytest.mark.parametrize(
    ("data", "context"), [("a b", 8192), ("a b " * 100, 8192), ("1" * 24_000, 32768), ("完" * 9000, 32768)]
)
def test_ollama_gets_room_for_the_prompt_and_the_reply_and_does_not_think(data, context):
    body = call_for(OLLAMA, Prompt("Tidy these.", data, {})).body
    assert (body["think"], body["truncate"], body["options"]["num_ctx"]) == (False, False, context)
    assert context > len(data) + MAX_REPLY_TOKENS


@pytest.mark.parametrize(
    "written",
    [
        lambda moment: "600",
        lambda moment: formatdate(moment, usegmt=True),
        lambda moment: time.strftime("%A, %d-%b-%y %H:%M:%S GMT", time.gmtime(moment)),
        lambda moment: time.asctime(time.gmtime(moment)),
    ],
)
@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_read_as_seconds_and_as_each_kind_of_http_date(written, status):
    assert failure_for(status, {"retry-after": written(time.time() + 600)}, "").pause == pytest.approx(600, abs=5)
