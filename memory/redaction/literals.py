"""Finds a secret that code or markup ties to its name without an assignment: a default, an argument or an element."""

import re
from collections.abc import Iterator

from memory.redaction.likeness import Likeness, likeness_of
from memory.redaction.names import Secrecy, secrecy_of
from memory.redaction.shapes import is_secret_literal, is_wording
from memory.redaction.span import Span

_NAME = re.compile(r"(?<![\w.-])[\w.-]{2,}+")
_STRING = r"""[bruN]?(?P<quote>["'])(?P<value>(?:(?!(?P=quote))[^\n]){1,256}+)(?P=quote)"""
_VALUE_KEY = r"""["']?(?i:(?:parameter|default_?)?value|default)["']?"""
# Between a name and a value that is its secret, whatever that looks like.
_SURE = re.compile(
    rf"""(?:["']?[\])]?[ ]?(?:\|\|=?|\?\?=?|or)[ ]?                       # a fallback
      | ["'](?:[ ]\w{{1,12}}="[^"\n]{{0,40}}"){{0,3}}?,?\s{{1,12}}{_VALUE_KEY}[ ]?[=:][ ]?    # an attribute
      | "[ ]\{{(?:[^{{}}]{{0,160}}?\s)??default[ ]{{1,12}}=[ ]            # a Terraform variable
      | ["']\]?["']?\)\.(?:fill|type|send_?[kK]eys)\(                     # a browser test
      | (?:\[\d{{0,4}}\]|:[ ]?[\w&'\[\]|?. ]{{1,30}}?|[ ]string)[ ]?=[ ]?(?:\w{{0,20}}Str(?:ing)?\()?   # a type
      | [ ]?=[ ]?(?:ConvertTo-SecureString[ ]|SecretStr\()
      | ["']?[ ]--(?:body|value|secret-string)[ =]
    ){_STRING}""",
    re.VERBOSE,
)
# The same, where the value may as well be a label or the next name in a list.
_LIKELY = re.compile(rf"""(?:["'],[ ]?|\(|[ ]{{1,12}}|["']?[\])]?[ ]?[=!]==?[ ]?|["'][ ]|\.equals\(){_STRING}""")
_ELEMENT = re.compile(
    r"""(?:["']?(?:[ ][\w:]{1,20}="[^"\n]{0,200}"){0,3}>|</key>\s{0,20}<string>)(?P<value>[^<>\n]{1,256}+)</"""
)
_UNQUOTED = re.compile(
    r"""(?:\s{1,20}value:|[ ]--(?:body|value|secret-string))?[ \t]{1,20}
    (?P<value>[^\s"'`;]{1,256}+)(?=;|[ \r]*+$|[ ]-)""",
    re.MULTILINE | re.VERBOSE,
)
_TAKES_A_DEFAULT = re.compile(r"""(?i:env|environ\.\w{1,12}|env\.\w{1,12}|[gs]etProperty|define|put)\(["']\Z""")
_FIELD = re.compile(r"[a-z_]+\d?")
_SETTER = re.compile(r"(?:^|\.)(?:set|with)_?pass", re.IGNORECASE)
_LOGIN_CALL = re.compile(
    r"""(?:auth|(?<!get_)credentials?|log_?in|sign_?in|connect(?:ion)?|\bPDO|create_?(?:super)?user|wifi\.begin|authenticate
    |(?P<hashes>crypt\.(?:hash|compare)\w{0,4}))[ ]?=?[ ]?\((?=(?P<arguments>[^()\n]{1,300}+))""",
    re.IGNORECASE | re.VERBOSE,
)
_ARGUMENT = re.compile(rf"(?:^|,)[ ]?{_STRING}")
_USER_AND_PASSWORD = re.compile(r"(?i:basic_?auth|credentials?|auth ?=)")


def find_named_literals(text: str) -> Iterator[Span]:
    for name in _NAME.finditer(text):
        secrecy = secrecy_of(name[0])
        if secrecy and secrecy is not Secrecy.POSSIBLE and (value := _literal_after(name, secrecy)):
            yield Span(*value.span("value"), secrecy.kind)


def find_login_arguments(text: str) -> Iterator[Span]:
    """Find the password among the arguments of a call that logs in, where it follows the user's name."""
    if "(" not in text:
        return
    for call in _LOGIN_CALL.finditer(text):
        start = call.start("arguments")
        literals = [each for each in _ARGUMENT.finditer(call["arguments"]) if each.start() or call["hashes"]]
        is_pair = call["arguments"].count(",") == 1 and _USER_AND_PASSWORD.match(call[0])
        for literal in literals:
            if likeness_of(literal["value"]) or (is_pair and _is_one_secret(literal["value"], Secrecy.PASSWORD)):
                yield Span(start + literal.start("value"), start + literal.end("value"), "password")


def _literal_after(name: re.Match[str], secrecy: Secrecy) -> re.Match[str] | None:
    text, end = name.string, name.end()
    before = text[max(0, name.start() - 30) : name.start()]
    if before.endswith("[redacted:"):
        return None
    if found := _SURE.match(text, end):
        return found if _is_one_secret(found["value"], secrecy) else None
    if found := _ELEMENT.match(text, end):
        is_label = before.endswith(("</", 'for="', 'id="', 'class="')) or found["value"].istitle()
        is_secret = likeness_of(found["value"]) or (not is_label and _is_one_secret(found["value"], secrecy))
        return found if is_secret else None
    if found := _LIKELY.match(text, end):
        return found if _is_likely_secret(found, name[0], before, secrecy) else None
    found = _UNQUOTED.match(text, end)
    is_prose = name[0].lower() in ("pass", "token", "secret", "auth", "credentials", "credential", "authorization")
    return found if found and not is_prose and likeness_of(found["value"]) else None


def _is_likely_secret(found: re.Match[str], name: str, before: str, secrecy: Secrecy) -> bool:
    value = found["value"]
    if found[0].startswith("(") and not found.string.startswith(")", found.end()):
        return likeness_of(value) is Likeness.STRONG  # The first of several arguments is mostly a service or a user.
    if _TAKES_A_DEFAULT.search(before) or before.endswith("#define ") or _SETTER.search(name):
        return _is_one_secret(value, secrecy)
    is_next_field = found[0][1] == "," and _FIELD.fullmatch(value) and secrecy_of(value)
    return bool(likeness_of(value)) and not is_next_field


def _is_one_secret(value: str, secrecy: Secrecy) -> bool:
    is_phrase_or_name = is_wording(value) and (" " in value or secrecy is Secrecy.TOKEN or secrecy_of(value))
    return is_secret_literal(value, secrecy) and not is_phrase_or_name
