"""Finds values of secret-sounding names in shell, env files, code, JSON, YAML, flags, headers and query strings."""

import re
from collections.abc import Iterator

from memory.redaction.names import HINT, Secrecy, secrecy_of
from memory.redaction.shapes import is_secret_literal, is_stand_in, is_wording, looks_like_key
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
_MORE_WORDS = re.compile(r",? +[^\W\d_]")


def find_assignments(text: str) -> Iterator[Span]:
    if not HINT.search(text.lower()):
        return
    covered = 0
    for match in _NAME.finditer(text):
        if match.start() < covered or text.endswith("[redacted:", 0, match.end()):
            continue
        name = match["name"] or match["flag"] or match["label"] or match["set"]
        if (secrecy := secrecy_of(name)) and (span := _secret_after(match, name, secrecy)):
            covered = span.end
            yield span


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
        or is_stand_in(bare[1])
        or not _is_bare_secret(value, secrecy, is_shell=is_shell, in_sentence=in_sentence)
    ):
        return None
    rest = _REST.match(text, bare.end()) if len(bare[1]) == _JUDGED_LENGTH else None
    return Span(bare.start(1), rest.end() if rest else bare.start(1) + len(value), secrecy.kind)


def _is_bare_secret(value: str, secrecy: Secrecy, *, is_shell: bool, in_sentence: bool) -> bool:
    if is_stand_in(value) or (_CODE.match(value) and not (is_shell and value[0].isalnum())):
        return False
    if secrecy is Secrecy.POSSIBLE:
        return looks_like_key(value) or (is_shell and len(value) >= 8 and _mixes_letters_and_digits(value))
    if is_shell:
        return len(value) > 2
    if is_wording(value):  # Prose, a variable or a type, unless it is all that follows the name.
        is_name = _NAMES_A_SECRET.search(value) or not value.isascii()
        fits = len(value) > 3 if secrecy is Secrecy.PASSWORD else bool(_RUN_TOGETHER.fullmatch(value))
        return fits and not (in_sentence or is_name)
    return len(value) >= (4 if secrecy is Secrecy.PASSWORD else 6) and any(c.isascii() and c.isalnum() for c in value)


def _mixes_letters_and_digits(value: str) -> bool:
    return value.isalnum() and not value.isalpha() and not value.isdigit()
