"""Tells a secret value from the things that stand in its place: placeholders, references, code and words."""

import re

from memory.redaction.names import Secrecy

_PLACEHOLDER = re.compile(
    r"""\[redacted(?::[a-z-]+)?\]$ | (?:\$+[({]|\{\{|<%|\#\{|%\(|\$env:) | \$(?-i:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*|\d)$
    | <[^>]*>$ | \{[\w.\[\]'"()]*\}$ | \[[a-z _-]*\]$ | %\w+%$ | %s$ | [\W_]*$ | [\w-]{0,12}?(?:x{4,}|\*{3,}|\.{3}|…)$
    | (?:[a-z]{2,4}[-_])?(?:your|insert|replace|enter)[-_ ][a-z_ -]*$ | [a-z_-]+[-_]here$
    | (?:bearer|basic|token)[ ](?:[$<{]|\[redacted) | (?:redacted|placeholder|todo|tbd|x+|n/a)$""",
    re.IGNORECASE | re.VERBOSE,
)
_REFERENCE = re.compile(
    r"""[A-Z]{2,}[0-9]?(?:_[A-Z][A-Z0-9]*)*_[A-Z]+$     # the name of a variable
    | (?:~|\.{1,2}|[A-Za-z]:)[/\\] | /[a-z.][a-z0-9_.-]*(?:/|$) | [a-z_.-]+(?:/[a-z0-9_.-]+)+/?$
    | [a-z][a-z0-9+]*:// | (?:arn|env|vault|file|ssm): | [\w-]*\.(?:env|pem|key|json|ya?ml|txt|toml|p12)$ | \.env
    | (?:os|process|self|this|settings|config|env|secrets|vars?|import)\.[A-Za-z_]""",
    re.VERBOSE,
)
_KEYWORD = re.compile(
    r"""(?:true|false|yes|no|on|off|none|null|nil|undefined|empty|unset|required|optional|enabled|disabled|include|omit
    |inherit|same-origin|read|write|str|string|bytes|int|bool|boolean|number|any|text|secretstr|password|token|secret
    |bearer|basic|jwt|oauth2?|oidc|saml|auth0|1password|base64|sha-?\d+|[her]s\d{3}|ed25519|argon2\w*|[bs]crypt|pbkdf2
    |(?:rsa|aes|utf)-?\d+[a-z-]*|\d+-?(?:bits?|bytes?|chars?|characters?|digits?|days?|hours?|min|[smhd]))$""",
    re.IGNORECASE | re.VERBOSE,
)
_TERM = re.compile(
    r"""base(?:32|58|64)|sha-?\d{1,3}|md5|argon2(?:id)?|pbkdf2|(?:aes|rsa|utf|ecdsa|p)-?(?:8|16|128|192|256|384|2048|4096)
    |mb4|oauth-?2|saml2|fido2|auth0|1password|[2m]fa|x\.?509|pkcs\#?\d\d?|(?:ed|curve|x)25519|[her]s(?:256|384|512)
    |i18n|l10n|a11y|e2e|k[38]s|(?:log|neo|slf)4j|(?:arm|amd|x86_|x|win|u?int|float)(?:32|64)|h26[45]|route53|(?:rfc|iso)-?\d+
    |(?<![a-z])(?:ec2|s3)(?![a-z])|(?:(?<![a-z])v|(?-i:V)|(?-i:(?<=[A-Z])v))\d\d?(?![a-z0-9])""",
    re.IGNORECASE | re.VERBOSE,
)
_WORDS = re.compile(r"[^\W\d_]+(?:[-_.'’/ ]+[^\W\d_]+)*")
PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_UNPRONOUNCEABLE = re.compile(r"^[^aeiouy]*$|[^aeiouy]{5}|q[^ul]|^[^aeiouy]{4}|[jvxz][^aeiouycpt]", re.IGNORECASE)
_JOINED_NAME = re.compile(r"-{0,2}[a-z]{2,12}\d?(?:[-.](?:[a-z]{1,12}\d?|\d{1,3}[a-z]{0,2}))+")
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_HEX = re.compile(r"[0-9a-fA-F-]{16,}")


def is_placeholder(value: str) -> bool:
    """Say whether a value only tells where a secret is, or what it is like, without being one."""
    return bool(_PLACEHOLDER.match(value) or _KEYWORD.match(value) or _REFERENCE.match(value))


def is_wording(value: str) -> bool:
    """Say whether a value is words or an identifier, with no digit or symbol in it."""
    return bool(_WORDS.fullmatch(value)) and not (len(value) >= 16 and is_noise(value))


def is_technical_term(value: str) -> bool:
    """Say whether a value is words whose only digits belong to a well-known name, as in `base64-encoded`."""
    rest, terms = _TERM.subn("word", value)
    return bool(terms and _WORDS.fullmatch(rest)) and len(PIECE.findall(rest)) * 3 <= len(rest)


def is_dotted_or_dashed_name(value: str) -> bool:
    """Say whether a value is lower-case words and short numbers joined into a name, as in `space.inset.200`."""
    return bool(_JOINED_NAME.fullmatch(value))


def is_noise(value: str) -> bool:
    """Say whether little of the value reads as words, however it is cased or joined.

    Character entropy cannot tell `getUserAccountByEmail` from a key of that length. The weights are a rounded logistic
    fit of long identifiers from library code against random strings.
    """
    pieces = PIECE.findall(value)
    total = sum(map(len, pieces))
    readable = sum(len(piece) for piece in pieces if len(piece) > 2 and not _UNPRONOUNCEABLE.search(piece))
    vowels, rare_letters = (sum(map(value.lower().count, letters)) for letters in ("aeiou", "jkqvwxz"))
    return total >= 12 and 14 * len(pieces) + 16 * rare_letters - 9 * (readable + vowels) + total > 0


def looks_generated(value: str) -> bool:
    return len(value) >= 16 and " " not in value and bool(_HEX.fullmatch(value) or is_noise(value))


def looks_like_key(value: str) -> bool:
    """Say whether a value under a name as vague as `key` is a secret. A UUID there identifies a record."""
    return looks_generated(value) and not _UUID.fullmatch(value)


def is_secret_literal(value: str, secrecy: Secrecy) -> bool:
    """Say whether a quoted value under a name of this secrecy is the secret itself."""
    value = value.strip()
    if is_placeholder(value):
        return False
    if secrecy is Secrecy.POSSIBLE:
        return looks_like_key(value)
    if secrecy is Secrecy.PASSWORD:
        return len(value) > 2
    scheme, _, rest = value.partition(" ")
    if rest and scheme.lower() in ("bearer", "basic", "token"):
        return is_secret_literal(rest[:256].lstrip().partition(" ")[0], secrecy)
    return len(value) >= 6 and not (rest and is_wording(value))
