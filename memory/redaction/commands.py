"""Finds passwords that well-known commands, SQL statements and config files take by flag or by position."""

import re
from collections.abc import Iterator

from memory.redaction.likeness import likeness_of
from memory.redaction.shapes import is_placeholder
from memory.redaction.span import Span

_ARGUMENT = r"""("[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s"'`-][^\s`]*+)"""
_OPTIONS = r"(?: [^\n|;]{0,200}?)??"
_WORD = r"[^\s-]\S{0,127}+"
_UNTIL_QUOTE = r"""([^\s"'`]++)"""

# Each pattern is tried only on a text that holds one of the words beside it. Here the position settles it.
_SURE = {
    "curl": rf"""curl\b[^\n|;]{{0,200}}? (?:-u ?|--user[ =])["']?[^\s:]{{0,64}}+:{_UNTIL_QUOTE}""",
    "mysql mariadb": rf"(?:mysql|mariadb)\w{{0,8}} (?:[^\n|;]{{0,200}}? )?-p{_ARGUMENT}",
    "sshpass login": rf"(?:sshpass|(?:docker|podman|az|oc|cf) login){_OPTIONS} -p {_ARGUMENT}",
    "mongo": rf"(?<![\w/-])mongo(?:sh|dump|restore)?{_OPTIONS} -p (?!\d+:\d){_ARGUMENT}",
    "redis-cli": rf"redis-cli\b[^\n|;]{{0,200}}? -a {_ARGUMENT}",
    "sqlcmd ipmitool mosquitto_": rf"\b(?:sqlcmd|ipmitool|mosquitto_[ps]ub){_OPTIONS} -P {_ARGUMENT}",
    "zip": rf"(?<![\w.-])(?:un)?zip{_OPTIONS} -P {_ARGUMENT}",
    "ldap": rf"\bldap(?:search|add|modify|delete|whoami){_OPTIONS} -w {_ARGUMENT}",
    "7z rar": rf"\b(?:7z[az]?|(?:un)?rar) [aextl]{_OPTIONS} -p{_ARGUMENT}",
    "openssl": rf"openssl (?:enc{_OPTIONS} -k |[^\n|;]{{0,200}}? pass:){_ARGUMENT}",
    "storepass keypass": rf" -(?:src|dest)?(?:store|key)pass {_ARGUMENT}",
    "smbclient": rf"""smbclient{_OPTIONS} -U ?["']?[^\s%]{{1,64}}+%{_UNTIL_QUOTE}""",
    "lftp": rf"""lftp{_OPTIONS} -u ["']?[^\s,]{{1,64}}+,{_UNTIL_QUOTE}""",
    "htpasswd": rf"htpasswd -(?=[a-zA-Z]{{0,4}}b)(?:[a-mo-zA-Z]{{1,5}} {_WORD}|[a-zA-Z]{{1,5}}) {_WORD} {_ARGUMENT}",
    "rabbitmqctl": rf"rabbitmqctl (?:add_user|change_password) {_WORD} {_ARGUMENT}",
    "chpasswd": r"""echo ["']?[\w.-]{1,64}+:([^\s"']{1,256}+)["']? ?\| ?(?:sudo )?chpasswd""",
    "sudo stdin": r"""echo (?:-n )?["']?([^\s"'|]{1,256}+)["']? ?\| ?(?:sudo -S|[^\n|]{0,200}?--password-stdin)""",
    "sqlplus oracle": r"(?:sqlplus (?:-\w )?|jdbc:oracle:\w{3,4}:)\w{1,64}+/([^\s@]{1,128}+)",
    "identified password": r"(?:(?i:identified (?:with \w{1,40} )?by)|PASSWORD|with password) '([^'\n]{1,256})'",
    "password": r"(?:PASSWORD ?= ?N|(?i:set password for) \S{1,128}+ ?= ?)'([^'\n]{1,256})'",
    "machine": r"machine \S{1,128}+\s++login \S{1,128}+\s++password (\S++)",
    "pwd={ password={": r"(?i:;(?:pwd|password))=\{([^{}\n]{1,256}+)\}",
    ":5432:": r"(?m)^[\w.*-]{1,128}+:5432:[\w*-]{1,64}+:[\w*-]{1,64}+:(\S++)$",
}
# Prose can read like these, so the value must also look like a password.
_LIKELY = {
    "identified": r"(?i:identified by) \"?([^\s\"';]++)",
    "net": rf"\bnet (?:user {_WORD}|use [^\n]{{0,200}}?/user:{_WORD}) {_ARGUMENT}",
    "-u --user": rf" (?:-[uU]|--user(?:name)?)[ =]{_WORD} -[pP] {_ARGUMENT}",
    "http": rf"\bhttps?{_OPTIONS} (?:-a|--auth) [^\s:]{{1,64}}+:{_UNTIL_QUOTE}",
    "alias": rf"\bmc alias set {_WORD} {_WORD} {_WORD} {_ARGUMENT}",
    "vault": rf"\bvault (?:login|operator unseal) {_ARGUMENT}",
    "secret": rf"\b(?:enable|username {_WORD}(?: privilege \d\d?)?) secret (?:\d )?{_ARGUMENT}",
}
_RULES = tuple(
    (words.split(), re.compile(pattern), patterns is _SURE)
    for patterns in (_SURE, _LIKELY)
    for words, pattern in patterns.items()
)
_ANY_WORD = re.compile("|".join(re.escape(word) for words, _, _ in _RULES for word in words))


def find_command_passwords(text: str) -> Iterator[Span]:
    lowered = text.lower()
    if not _ANY_WORD.search(lowered):
        return
    for words, pattern, is_sure in _RULES:
        for match in pattern.finditer(text) if any(word in lowered for word in words) else ():
            value = match[1].strip("\"'")
            if "[redacted:" not in value and (not is_placeholder(value) if is_sure else likeness_of(value)):
                yield Span(*match.span(1), "password")
