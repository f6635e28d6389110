"""Finds secrets stated in a sentence: "the password for staging is X", "log in with token X"."""

import re
from collections.abc import Iterator

from memory.redaction.names import FOREIGN_PASSWORD, FOREIGN_TOKEN, secrecy_of
from memory.redaction.shapes import (
    is_dotted_or_dashed_name,
    is_placeholder,
    is_technical_term,
    is_wording,
    looks_generated,
    looks_like_key,
)
from memory.redaction.span import Span

_STATED = re.compile(
    rf"""(?:(?P<password>pass(?:word|phrase|code)|\bpwd?|{FOREIGN_PASSWORD.replace(" ", "[ ]")})
          |(?P<token>token|secret|credentials?|(?:api|access|secret|license)[ _-]?key|{FOREIGN_TOKEN})
          |(?<![a-z])key)(?![a-z])
    (?P<link>(?:[ ](?:for|of|on|to|in|für|de|para|для|от)(?:[ ][\w.@'-]{{1,40}}+){{1,4}}?)?
        (?:[ ](?:is|was|ist|lautet|es|est|é|(?:(?:is|was)[ ])?(?:set|changed|reset)[ ]to|to|[—–-])
            (?:[ ](?:now|still|just))?:?[ ]
          |:[ ])
      |[ ]?[是为は：][ ]?|[ ])
    (?=["'`“«「](?P<quoted>[^"'`”»」\n]{{3,200}}+)["'`”»」]|(?P<bare>[!-~]{{4,}}+))""",
    re.IGNORECASE | re.VERBOSE,
)
_COPULA = re.compile(r" is(?: now| still| just)?:? $")
_CLAUSE_END = re.compile(r"[.,;!]?(?:\n|$)|[.,;!] ")
# What a password is said to be when it is described and not given.
_DESCRIPTION = re.compile(
    r"""(?:\w+(?:ed|ing|ly|al|ive|[ai]ble|less|ory|ary|ent|ant|ous|ure|ate|ect|ic|id|en|where)
    |wrong|weak|strong|long|short|blank|fine|good|okay|safe|same|right|there|here|gone|lost|known|unknown|shown|sent
    |stale|random|unique|case-sensitive|plaintext|below|above|mine|yours|ready|simple|complex|easy|hard|kept)$""",
    re.IGNORECASE | re.VERBOSE,
)
_MEASURE = re.compile(r"[\d.:/-]+$|[A-Za-z]+[-_.]\d{1,4}$|\w+\(|\w+=")
_LONG_AND_MIXED = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9+/=]{32,}")
_CALL = re.compile(r"[\w.]+[(\[]")
_NEGATING_FLAGS = ("-no-", "-disabled-", "-ask-")
_JUDGED_LENGTH = 200


def find_stated_secrets(text: str) -> Iterator[Span]:
    covered = 0
    for match in _STATED.finditer(text):
        group = "quoted" if match["quoted"] else "bare"
        start, value = match.start(group), match[group].rstrip(".,;:?)\"'`")
        if text.endswith(_NEGATING_FLAGS, 0, match.start()):
            continue
        if start >= covered and _is_stated_secret(match, value[:_JUDGED_LENGTH]):
            covered = match.end(group) if match["quoted"] else start + len(value)
            yield Span(start, covered, "password" if match["password"] else "secret")


def _is_stated_secret(match: re.Match[str], value: str) -> bool:
    if is_placeholder(value) or "[redacted:" in value or (match["bare"] and value[0] in "<[({`\"'-*"):
        return False
    if is_technical_term(value) or (match["token"] and is_dotted_or_dashed_name(value)):
        return False
    linked = match["link"] != " "
    if not (match["password"] or match["token"]):
        name = match.string[max(0, match.start() - 20) : match.start() + len("key")]
        return linked and looks_like_key(value) and secrecy_of(name) is not None
    if looks_generated(value) or _LONG_AND_MIXED.fullmatch(value):
        return True
    if match["token"]:
        return (
            linked and len(value) >= 8 and any(map(str.isdigit, value)) and not (" " in value or _MEASURE.match(value))
        )
    if not is_wording(value):
        if linked:
            return len(value) > 3 and not _CALL.match(value) and (value.isdigit() or any(map(str.isalpha, value)))
        return len(value) >= 6 and any(map(str.isdigit, value)) and not _MEASURE.match(value)
    if match["quoted"]:
        return linked
    ends_clause = _CLAUSE_END.match(match.string, match.start("bare") + len(value))
    return bool(ends_clause and _COPULA.search(match["link"]) and not _DESCRIPTION.match(value))
