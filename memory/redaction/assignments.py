"""Finds values of secret-sounding names in shell, env files, code, JSON, YAML, flags, headers and query strings."""

import re
from collections.abc import Iterator

from memory.redaction.names import Secrecy, secrecy_of
from memory.redaction.shapes import (
    is_dotted_or_dashed_name,
    is_placeholder,
    is_secret_literal,
    is_technical_term,
    is_wording,
    looks_like_key,
)
from memory.redaction.span import Span

_NAME = re.compile(
    r"""(?<![\w.-])(?:
        name:[ ](?P<label>\w{1,80}+)\s{1,40}+value:[ ]                          # Kubernetes
      | (?:ENV|setenv|setx|config[ ]set|configure[ ]set)[ ](?P<set>[\w.-]{1,80}+)[ ](?!=)
      | (?P<name>[\w.-]++)(?:\\?["'`]\]?|\*\*)?[ \t]{0,40}+
        (?::[ ]?(?:str|string|String|&str)[ ]?(?==))?                           # a type annotation
        (?P<sign>:=|\?=|=>|=(?!=)|:(?!:)|：)(?:\*\*(?=[ ]))?[ \t]{0,40}+(?:[|>]-?\n[ \t]{1,40}+)?
      | (?P<flag>--[\w-]{1,80}+)[ ](?!-)
    )""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"""[bfru]?(?:\\"(.{0,4096}?)\\"|"{3}([^"]++)|"((?:[^"\\\n]|\\.)*+)"|'([^'\n]*+)'|`([^`\n]*+)`)""")
# An ampersand or semicolon belongs to the value unless another assignment follows it.
_BARE_CHARACTER = r"""(?:(?![&;,][\w.-]{1,40}+=|\\n|["'](?!\w))[^\s`，。；、])"""
_JUDGED_LENGTH = 200
_BARE = re.compile(rf"""["']?({_BARE_CHARACTER}{{1,{_JUDGED_LENGTH}}}+)""")
_REST = re.compile(f"{_BARE_CHARACTER}*+")
_CODE = re.compile(
    r"[&*!]?[A-Za-z_][\w.:?]*(?:\((?:\)|[\w.]*(?:[,=(]|\)|$))|\[[A-Za-z_]*(?:[\],]|$)|<[A-Za-z]+[>,])|[\[{(<]"
)
_CALL_WITH_STRING = re.compile(r"""[\w.]+[(\[][bfr]?["']""")
_NAMES_A_SECRET = re.compile(r"\w\.\w|(?:^|_)(?:pass|pw|secret|token|key|cred|auth|api)|[a-z](?:Pass|Secret|Token|Key)")
_RUN_TOGETHER = re.compile(r"[a-z]{15,}")
_PASS_AS_A_VERB_OR_STAGE = re.compile(
    r"\b(?:must|should|will|to|not|all|they|tests?|checks?|builds?|first|second|third|last|final|next|one|each) \Z",
    re.IGNORECASE,
)
_FIRST_WORD = re.compile(r"`?([^\s`]{1,80}?)[`.,]?(?!\S)")
_MORE_WORDS = re.compile(r",? +[^\W\d_]")


def find_assignments(text: str) -> Iterator[Span]:
    covered = 0
    for match in _NAME.finditer(text):
        if match.start() < covered or text.endswith("[redacted:", 0, match.end()):
            continue
        name = match["name"] or match["flag"] or match["label"] or match["set"]
        if _is_other_use(match, name):
            continue
        if (secrecy := secrecy_of(name)) and (span := _secret_after(match, name, secrecy)):
            covered = span.end
            yield span


def _is_other_use(match: re.Match[str], name: str) -> bool:
    """Say whether this is the verb "pass", a design token, or the shell's `${NAME:?message}`."""
    if match["sign"] != ":":
        return False
    before = match.string[max(0, match.start() - 30) : match.start()]
    if name.lower() == "pass":
        return bool(_PASS_AS_A_VERB_OR_STAGE.search(before)) or (name == "PASS" and before.endswith("--- "))
    if name.lower() == "token" and (value := _FIRST_WORD.match(match.string, match.end())):
        return before.endswith(" ") and is_dotted_or_dashed_name(value[1])
    return before.endswith("${") and match.string.startswith(("?", "+"), match.end())


def _secret_after(match: re.Match[str], name: str, secrecy: Secrecy) -> Span | None:
    text = match.string
    if quoted := _QUOTED.match(text, match.end()):
        group = quoted.lastindex or 0
        return Span(*quoted.span(group), secrecy.kind) if is_secret_literal(quoted[group], secrecy) else None
    bare = _BARE.match(text, match.end())
    if not bare:
        return None
    value = bare[1].rstrip(".,;:)}") if "[redacted:" not in bare[1][:10] else ""
    is_shell = match["sign"] in ("=", None) and (name.isupper() or name.startswith("-")) and not match["flag"]
    is_shell = is_shell and not text.endswith("= ", 0, match.end())
    in_sentence = match["sign"] != "=" and bool(_MORE_WORDS.match(text, bare.start(1) + len(value)))
    if (
        _CALL_WITH_STRING.match(value)
        or is_placeholder(bare[1])
        or not _is_bare_secret(value, secrecy, is_shell=is_shell, in_sentence=in_sentence)
    ):
        return None
    rest = _REST.match(text, bare.end()) if len(bare[1]) == _JUDGED_LENGTH else None
    return Span(bare.start(1), rest.end() if rest else bare.start(1) + len(value), secrecy.kind)


def _is_bare_secret(value: str, secrecy: Secrecy, *, is_shell: bool, in_sentence: bool) -> bool:
    if is_placeholder(value) or (_CODE.match(value) and not (is_shell and value[0].isalnum())):
        return False
    if secrecy is Secrecy.POSSIBLE:
        return looks_like_key(value) or (is_shell and len(value) >= 8 and _mixes_letters_and_digits(value))
    if secrecy is Secrecy.TOKEN and (is_technical_term(value) or (value.isdigit() and len(value) < 8)):
        return False  # A method, or a count of a model's tokens.
    if is_shell:
        return len(value) > 2
    if is_wording(value):  # Prose, a variable or a type, unless it is all that follows the name.
        is_name = _NAMES_A_SECRET.search(value) or not value.isascii()
        fits = len(value) > 3 if secrecy is Secrecy.PASSWORD else bool(_RUN_TOGETHER.fullmatch(value))
        return fits and not (in_sentence or is_name)
    return len(value) >= (4 if secrecy is Secrecy.PASSWORD else 6) and any(c.isascii() and c.isalnum() for c in value)


def _mixes_letters_and_digits(value: str) -> bool:
    return value.isalnum() and not value.isalpha() and not value.isdigit()
