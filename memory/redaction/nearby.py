"""Finds a word that looks like a password where the sentence around it speaks of a password or a login."""

import re
from collections.abc import Iterator

from memory.redaction.likeness import Likeness, likeness_of
from memory.redaction.names import FOREIGN_PASSWORD
from memory.redaction.span import Span

_FOREIGN = FOREIGN_PASSWORD.replace(" ", "[ ]")
_PASSWORD = rf"""(?:(?<![\w:/.-])(?:pass(?:word|wd|phrase|code)s?|pwd?|p/w|l/p)(?![\w/-])|{_FOREIGN}
    |(?:^|[,(][ ]?|\b(?:my|the|our|his|her|their|and|btw|db|admin|root|user|wifi|new)[ ])pass\b)"""
_TOKEN = r"(?<![\w:/.-])(?:token|secret|(?:api|access|secret|licen[cs]e|signing|encryption|master)[ ]?key)(?![\w/-])"
_LOGIN = r"""(?<![\w:/.-])(?:log(?:ged|s)?[ -]?(?:in|on)(?:to)?|sign(?:ed|s)?[ -]?in|cred(?:ential)?s?|l/p
    |authenticates?|account)(?![\w/-])"""
_CLAUSE = r"(?:(?![.!?;][ ])[^\n]){0,100}?"
# What may follow the noun while it stays the subject: "password for the demo box", but not "password hasher".
_WHICH = rf"""(?:(?:[ ]?[(\[,]|[ ](?:for|of|on|to|in|into|at|from|as|with|that|which|we|i|you|they|used
    |für|von|de|del|do|da|du|para|pour|voor|van|di|для|от)[ ]){_CLAUSE})?"""
_IS = r"""(?:['’]s|[ ](?:is|was|are|be|remains|became|ist|lautet|es|est|é|è)|[ ](?:should|will|must)[ ]be
    |(?:[ ]\w{1,6}){0,2}[ ](?:set|changed|reset|rotated|updated)[ ]to
    |[*`]{0,2}[ ]?(?:[:=：是为は—–]|[-=]>|[ ]-|\.{3,40}))(?:[ ](?:now|still|just|currently|always))?:?"""
_OPENING = r"""[\s*]{0,12}["'`“«]?\Z"""
_USER = r"""["'`]?[\w.@+\\-]{1,64}["'`]?"""
_WELL_KNOWN_USER = r"(?<![\w/.-])(?:admin|administrator|root|sa|[\w.+-]{1,40}@[\w-]{1,40}\.[a-z.]{2,20})"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE | re.MULTILINE)


_PASSWORD_FOLLOWS = _pattern(
    rf"""(?:{_PASSWORD}(?:{_WHICH}{_IS}|[ \t]|{_CLAUSE}[ ](?:type|enter|use|try|it['’]s(?:[ ]now)?))
      | \b(?:set|reset|changed?|rotated?|updated?)[ ]{_CLAUSE}{_PASSWORD}{_WHICH}[ ]to
      | {_LOGIN}{_WHICH}(?:{_IS}|[ ](?:as|with|using))[ ]{_USER}(?:[ ]?[/:]|[ ](?:and|with|using)[ ])
      | {_WELL_KNOWN_USER}[ ]/[ ] | \buser(?:name)?:?[ ]{_USER},?[ ]pass[ ] | \bu:[ ]?{_USER},?[ ]p:
      | \b(?:unlock|decrypt)(?:s|ed)?(?:[ ]it)?[ ]with[ ] | (?-i:\bAUTH)[ ]
    ){_OPENING}"""
)
_TOKEN_FOLLOWS = _pattern(rf"{_TOKEN}{_WHICH}{_IS}{_OPENING}")
_USER_PRECEDES = _pattern(rf"{_WELL_KNOWN_USER}[/:]\Z")
_NAMED_AFTERWARDS = _pattern(
    rf"""["'`”»]?[ ](?:is|was|as|for)[ ](?:the|my|our|your|a|its)[ ](?:[\w'-]{{1,20}}[ ]){{0,3}}{_PASSWORD}
    (?:[.,;!]|$|[ ](?:for|of|on|to|in|at|when|if|and)\b)"""
)
_MENTION = _pattern(f"{_PASSWORD}|{_LOGIN}")
_NAMES_SOMETHING_ELSE = _pattern(r"\b(?:id|commit|branch|build|ticket|pod|host|user|named|called|class|in):?[ ]`?\Z")
_CUE = re.compile(
    "pass|pw|p/w|l/p|token|secret|key|log|sign|cred|auth|account|admin|root|@|sa /|u:|unlock|decrypt|"
    + FOREIGN_PASSWORD
)
_CHARACTER = r"[!#-&*+\--:=?-Z^_a-z~]"  # Printable ASCII but for quotes, brackets and separators.
# Only a word with a digit, a symbol or a second capital can look like a password.
_WORD = re.compile(rf"(?<!{_CHARACTER})(?=[A-Z]?+[a-z_./:=-]*+[0-9A-Z!#-&*+?@^~]){_CHARACTER}{{6,}}+")
_USER_PREFIX = re.compile(r"[\w.@+-]{1,64}[/:](?!/)")
_PIN = re.compile(rf"(?-i:\bPIN\b){_WHICH}{_IS}[ ]?(\d{{4,8}})\b(?![.,-]\d)", re.IGNORECASE | re.VERBOSE)
_SENTENCE_END = re.compile(r"[.!?;] |\n")
_WINDOW = 140


def find_nearby_passwords(text: str) -> Iterator[Span]:
    if "PIN" in text:
        yield from (Span(*match.span(1), "password") for match in _PIN.finditer(text))
    for match in _WORD.finditer(text):
        word = match[0].lstrip("*")
        start = match.end() - len(word)
        end = start + len(word.rstrip(".:?*"))
        user = _USER_PREFIX.match(text, start, end)
        for begin in (user.end(), start) if user else (start,):
            if kind := _kind_at(text, begin, end, is_whole_word=not user):
                yield Span(begin, end, kind)
                break


def _kind_at(text: str, start: int, end: int, *, is_whole_word: bool) -> str:
    """Return the kind of secret that this word is, or nothing."""
    before, after = text[max(0, start - _WINDOW) : start], text[end : end + _WINDOW]
    is_code = after.startswith(("(", "[")) or before.endswith("[")
    if is_code or not _CUE.search(f"{before} {after}".lower()) or not (likeness := likeness_of(text[start:end])):
        return ""
    if _PASSWORD_FOLLOWS.search(before) or _NAMED_AFTERWARDS.match(after):
        return "password"
    if end - start >= 8 and _TOKEN_FOLLOWS.search(before):
        return "secret"
    stands_out = is_whole_word and likeness is Likeness.STRONG and not _NAMES_SOMETHING_ELSE.search(before[-12:])
    if stands_out or _USER_PRECEDES.search(before):
        sentence = f"{_SENTENCE_END.split(before)[-1]} {_SENTENCE_END.split(after)[0]}"
        return "password" if _MENTION.search(sentence) else ""
    return ""
