"""Finds generated values that have no known prefix or name.

Hex stays: without a name, a hex key reads like a commit hash.
"""

import re
from collections.abc import Iterator

from memory.redaction.shapes import is_noise
from memory.redaction.span import Span

# A run does not start with the letter of an escaped newline, and takes in the first part of a key with a dot in it.
_RUN = re.compile(
    r"""(?!(?<=\\)[nrt])(?:(?=[a-z]{0,18}[A-Z0-9])[A-Za-z0-9]{6,19}+\.(?=[\w-]{20}))?
    [A-Za-z0-9+/_~-]{20,}+(?:\.[A-Za-z0-9_~-]{6,}+)*+={0,2}""",
    re.VERBOSE,
)
_SEGMENT = re.compile(r"[A-Za-z0-9+]{16,}")
_HEX = re.compile(r"(?:0x)?[0-9a-f]+|(?:0x)?[0-9A-F]+|0x[0-9a-fA-F]+")
_PUBLIC_PREFIX = re.compile(
    r"sha\d{1,3}-|AAAA[BCE]|pk_(?:live|test)_|(?:msg|req|toolu|call|resp|chatcmpl|price|prod|cus|sub|evt|acct|org|user)[_-]"
)
_PUBLIC_LABEL = re.compile(
    r"""(?:\bh1|base64,|sha-?\d{1,3}|md5|checksum|digest|integrity|fingerprint|hash|etag|(?:\b|_)(?:uu|ul)?id|(?-i:Id))
    (?:[ ]is)?["'`:= ]{0,5}$""",
    re.IGNORECASE | re.VERBOSE,
)
_URL_PATH = re.compile(r"https?:(?://[^\s?#\"'<>]*)?$")
_CAPABILITY = re.compile(r"hook|token|key|secret|invite|reset|auth", re.IGNORECASE)
_PATH = re.compile(r"~?/?[a-z0-9_.-]{2,}/[a-z0-9_.-]{2,}/|~/|/(?:tmp|var|home|Users|opt|etc|usr)/")
_PATH_PART = re.compile(r"[^/]{20,}")
_LOOK_BACK = 120
# Digits and one case of letters also spell ULIDs, pod names and other ids, so these must be longer to count.
_ONE_CASE_LENGTH = 32


def find_random_values(text: str) -> Iterator[Span]:
    for match in _RUN.finditer(text):
        run, before = match[0], text[max(0, match.start() - _LOOK_BACK) : match.start()]
        if not _is_random(run) or _PUBLIC_PREFIX.match(run) or _PUBLIC_LABEL.search(before[-24:]):
            continue
        url = _URL_PATH.search(before)
        if not (url or _PATH.match(run)):
            yield Span(*match.span(), "high-entropy")
        elif url and _CAPABILITY.search(url[0] + run):  # A link stays, unless holding it is the permission.
            parts = _PATH_PART.finditer(text, *match.span())
            yield from (Span(*part.span(), "high-entropy") for part in parts if _is_random(part[0]))


def _is_random(run: str) -> bool:
    segments = _SEGMENT.findall(run)
    if segments and all(_HEX.fullmatch(segment) for segment in segments):
        return False
    if any(
        len(segment) >= (20 if _is_mixed(segment) else _ONE_CASE_LENGTH) and _is_noisy(segment) for segment in segments
    ):
        return True
    # Model and build names are noisy too, but are cut into many more parts than chance would.
    is_one_value = len(run) >= 24 and sum(map(run.count, "-_./")) * 6 <= len(run)
    return is_one_value and _is_mixed(run) and _case_changes(run) * 7 >= len(run) and is_noise(run)


def _is_noisy(segment: str) -> bool:
    return not _HEX.fullmatch(segment) and is_noise(segment)


def _is_mixed(value: str) -> bool:
    return min(sum(map(str.isupper, value)), sum(map(str.islower, value))) >= 3


def _case_changes(value: str) -> int:
    return len(re.findall(r"[a-z0-9][A-Z]|[A-Z][0-9]", value))
