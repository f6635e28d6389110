"""Finds keys and tokens that their issuers mark with a known prefix or layout.

detect-secrets knows many of these too, but importing it loads an HTTP client, and some of its patterns backtrack. Here
a pattern either has a bounded length or cannot fail once its prefix matched, which keeps the scan linear.
"""

import re
from collections.abc import Iterator

from memory.redaction.shapes import is_placeholder, is_wording
from memory.redaction.span import Span

_BODY = r"[\w-]{16,}+"
_DOTTED = _BODY + r"(?:\.[\w-]{6,}+)*+"
_PATTERNS = {
    "anthropic-key": f"sk-ant-{_BODY}",
    "stripe-key": r"(?:[sr]k_(?:live|test|prod)|whsec)_\w{10,}+",
    "api-key": f"(?:sk-|xai-|pplx-|tvly-|nvapi-|gsk_|r8_|pcsk_|lin_api_|ntn_|sbp_|sb_secret_|figd_|PMAK-){_DOTTED}",
    "github-token": f"(?:gh[pousr]|github_pat)_{_DOTTED}",
    "gitlab-token": f"gl(?:pat|dt|ft|rt|ptt|cbt|imt|oas|soat|agent)-{_DOTTED}",
    "slack-token": r"(?:xox[abcdeprs]|xapp)-[\w-]{10,}+",
    "aws-key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}+",
    "google-key": rf"(?:AIza|GOCSPX-|ya29\.|AQ\.|1//0){_DOTTED}",
    "sendgrid-key": rf"SG\.{_DOTTED}",
    "registry-token": rf"(?:npm_(?=[A-Za-z0-9]{{30}})|pypi-(?=Ag)|dckr_pat_|rubygems_|hf_(?=[A-Za-z0-9]{{24}})){_BODY}",
    "vault-token": rf"(?:hv[sbr]\.|dp\.(?:st|pt|sa)\.(?:\w{{1,15}}\.)?|AGE-SECRET-KEY-){_DOTTED}",
    "cloud-token": rf"(?:do[opr]_v1_|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-|sntry[su]_|glsa_|tskey-|ATATT){_DOTTED}"
    r"|(?:SK|dapi|key-)[0-9a-f]{32}\b|[0-9a-f]{32}(?:-us\d{1,2}|\.[A-Za-z0-9]{16})\b",
    # The entropy detector misses these: their bodies are hexadecimal, in one case, or short.
    "service-token": r"(?:pul-|sgp_|xkeysib-|shippo_(?:live|test)_|rdme_|pnu_|p8e-|sm_[aps]at_|api_org_|CLOJARS_|fo1_"
    r"|pscale_(?:tkn|pw|oauth)_|duffel_(?:live|test)_|FLWSECK(?:_TEST)?-|HRKU-|NRAK-|glffct-|glc_|fio-u-|dt0c01\."
    rf"|sha256~|GR1348941|bedrock-api-key-){_DOTTED}"
    r"|pat[A-Za-z0-9]{14}\.[0-9a-f]{64}|v1\.0-[0-9a-f]{24}-[0-9a-f]{64,}+|LTAI[A-Za-z0-9]{20}\b|API-[A-Z0-9]{26}\b"
    r"|A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}+){4,5}",
    "bot-token": r"(?:bot)?\d{8,10}:[\w-]{35}(?![\w-])|[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}+",
    "jwt": r"eyJ[\w-]{8,}+(?:\.{1,2}[\w-]++){0,4}",
}
_KINDS = tuple(_PATTERNS)
# A key also starts right after an escaped newline or a percent-encoded sign.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_KEY = re.compile(_START + "(?:" + "|".join(f"({pattern})" for pattern in _PATTERNS.values()) + ")", re.ASCII)
_LONG_RUN = re.compile(r"[\w.:/-]{15}", re.ASCII)
_SLUG = re.compile(r"[a-z]+\d{0,2}(?:[-_.][a-z]{1,12}\d{0,2}){3,}")
_WEBHOOK = re.compile(
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks"
    r"|webhook\.office\.com/webhookb2|hooks\.zapier\.com/hooks/catch)/([\w/@-]{12,}+)",
    re.ASCII,
)


def find_provider_keys(text: str) -> Iterator[Span]:
    if not _LONG_RUN.search(text):
        return
    for match in _KEY.finditer(text):
        kind, key = _KINDS[(match.lastindex or 1) - 1], match[0]
        if _is_key(kind, key):
            yield Span(*match.span(), kind)
    for match in _WEBHOOK.finditer(text):
        yield Span(*match.span(1), "webhook")


def _is_key(kind: str, key: str) -> bool:
    if kind == "jwt":
        return "." in key
    # `sk-learn-compatible-estimators` and `ghp_your_token_here` share only a prefix with a key.
    is_name = _SLUG.fullmatch(key) or (is_wording(key) and max(map(len, re.split(r"[-_.]", key))) < 16)
    return not (is_name or is_placeholder(key.lower()))
