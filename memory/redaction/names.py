"""Works out what the name of a variable, key, flag or header says about its value."""

import re
from enum import Enum


class Secrecy(Enum):
    PASSWORD = "password"  # Chosen by a person, so it can look like any word.
    TOKEN = "token"
    POSSIBLE = "possible"  # `key`, `salt`, `token_for_ci`: a secret only if the value looks generated.

    @property
    def kind(self) -> str:
        return "password" if self is Secrecy.PASSWORD else "secret"


FOREIGN_PASSWORD = (
    "passwort|kennwort|contraseña|senha|mot de passe|wachtwoord|hasło|пароль|密码|密碼|パスワード|비밀번호"
)
FOREIGN_TOKEN = "schlüssel|clave|токен|ключ|секрет|密钥|令牌|トークン|キー"
# A cheap test on lower-cased text that spares most sentences the detectors that look at names.
HINT = re.compile(
    f"pass|pw|secret|token|key|auth|cred|cookie|sess|salt|sig|bearer|pat|{FOREIGN_PASSWORD}|{FOREIGN_TOKEN}"
)

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_QUALIFIER = r"(?: (?:prod|production|staging|stage|dev|test|live|local|old|new|value|base|hex|b|v|ci|raw|plain))*+$"
_PURPOSE = r"(?: for(?: \w+){1,3}$|" + _QUALIFIER + ")"
_PASSWORD = re.compile(
    r"(?:pass ?(?:word|wd|phrase|code)s?|requirepass|masterauth|(?:root|bind)pw"
    r"|(?:store|key|ssh|become) ?pass|(?:^| )(?:pwd?|psk)|^pass"
    r"|(?:db|admin|root|user|smtp|mail|ftp|sql|redis|mongo|pg|auth|proxy|default|login|vault) ?pass)" + _PURPOSE
)
_TOKEN = re.compile(
    r"(?:secret|token|credentials?|authorization|(?:^| )(?:auth|bearer|creds)| pat"
    r"|(?:api|access|secret|private|signing|encryption|master|auth|app|account|licen[cs]e|subscription|admin) ?key)"
    + _QUALIFIER
)
_NOT_A_CREDENTIAL = re.compile(r"\b(?:page|eos|bos|pad|unk|sep|cls|mask|stop|design|cancellation|per) token$")
_POSSIBLE = re.compile(
    r"\b(?:pass(?:word)?|secrets?|tokens?|keys?|auth|cookie|salt|sig|signature|\w*sess(?:ion)? ?id)\b"
)
_DESCRIBES = re.compile(
    r"\b(?:public|pub|publishable|cache|idempotency|primary|foreign|partition|sort|object|row) key"
    r"|(?:key|secret|token) id$|\b(?:name|path|file|url|uri|arn|type|hash|sha|fingerprint|commit|version|header)$"
)
_SWITCH = re.compile(r"^(?:no|ask|skip|disabled?|prompt|show|hide|forgot|existing) (?:\w+ )?(?:pass(?:word)?|secret)$")
_FOREIGN_PASSWORD = re.compile(f"(?:{FOREIGN_PASSWORD})$")
_MAX_NAME = 80


def secrecy_of(name: str) -> Secrecy | None:
    name = name[-_MAX_NAME:]
    if not HINT.search(name.lower()):
        return None
    words = " ".join(_WORD.findall(name)).lower()
    if _SWITCH.search(words):
        return None
    if _PASSWORD.search(words) or _FOREIGN_PASSWORD.search(name.lower()) or name.endswith("_PASS"):
        return Secrecy.PASSWORD
    if _TOKEN.search(words) and not _NOT_A_CREDENTIAL.search(words):
        return Secrecy.TOKEN
    if _POSSIBLE.search(words) and not _DESCRIBES.search(words):
        return Secrecy.POSSIBLE
    return None
