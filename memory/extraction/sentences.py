"""Cuts prose into sentences and clauses, and trims the words that only lead into them."""

import re

from memory.core.patterns import lazy_pattern
from memory.extraction.wording import wording

_BOUNDARY = lazy_pattern(
    r"""`[^`\n]{1,300}+` | \b(?i:e\.g|i\.e|vs|approx|incl|cf|mrs?|dr|z\.[ ]?b|bzw|ca)\.
    | (?<=[:,;][ ])\d\. | (?<=[ ])[2-9]\.(?=[ ][a-z])
    | (?P<end>(?<![.!?…])[.!?…]++["'”)*]*+(?=\s|$) | [。！？]++[」”]?
      | ,(?=[ ](?:and|but)[ ](?:remember|from[ ]now[ ]on|going[ ]forward)\b))""",
    re.VERBOSE,
)
_INTERJECTION = (
    r"ok(?:ay)?|alright|right|well|so|oh|ah|hm+|hey|hi|hello|yeah|yep|yes|no|nope|sure|cool|great|nice|perfect|thanks"
    r"|thank you|sorry|anyway|also|got it|good catch|understood|noted|wait|ugh|danke|gracias|vale|спасибо"
)
_PREFACE = (
    r"btw|by the way|fyi|for (?:context|the record|(?:future )?reference)|just so you know|heads[ -]up|note|side note"
    r"|(?:one|another) (?:more |last )?thing(?: to (?:know|remember))?"
    r"|before i forget|(?:quick )?reminder|important|übrigens|por cierto|кстати"
)
_LEAD_IN = lazy_pattern(
    rf"""(?:(?:{_INTERJECTION})(?:[,!:]| [—–-]) |(?:{_PREFACE})(?:[,!:]| [—–-]| that)+ """
    r"|(?:btw|fyi|ok|oh|and|but|also) (?!to )"
    r"|(?:please )?(?:remember|keep in mind|bear in mind|don't forget)(?:[,:]| that| this:| (?=we ))\s?|[>\s]+){1,6}",
    re.IGNORECASE,
)
_REMEMBER = wording(r"remember|in mind|future reference|for the record")
_TAG = wording(r",? (?:btw|by the way|thanks|fyi)[.!]?$|, (?:ok(?:ay)?|got it|remember)\?$")
_CLAUSE_BREAK = lazy_pattern(
    r"(?:; | [—–-]{1,2} |—|, (?:and |but )?(?=(?:btw|by the way|remember|note that|keep in mind"
    r"|from now on|going forward)\b)|, (?:so |and )?(?=(?:can|could|would) you\b)"
    r"|, (?=(?:we|our) )| and (?=remember\b|from now on\b))",
    re.IGNORECASE,
)
_QUESTION = lazy_pattern(r"""[?？]["'”)*!]{0,4}$|^¿|[吗呢]。?$|[でま]すか。?$""")
# A question typed without its mark still inverts its verb.
_INVERTED = wording(
    r"""(?:(?:wait|so|hm+|um|actually|quick question|question)[,:]? )?(?:(?:is|are|does|did|was|were|isn'?t|aren'?t
    |doesn'?t) |(?:(?:do|should|could|would|have)(?:n'?t)?|can(?:'?t)?|shall|will|has) (?:we|i)\b|why not\b
    |(?:do|can|could|would|will|have) you\b|what'?s |who |how (?:many|much|long|often|come|about)\b
    |(?:what|which|why|how|where|when) (?:(?!we\b|i\b|you\b)\w+ )?(?:do|does|did|should) (?!not\b)
    |(?:what|why|how|where|when) (?:is|are|was|can|would) )"""
)
_SUPPOSITION = lazy_pattern(
    r"(?:imagine|suppose|supposing|pretend|hypothetically|what if|let's (?:say|pretend|imagine|assume)|angenommen"
    r"|supongamos|допустим|представь)\b|假设|假如|仮に",
    re.IGNORECASE,
)
_TRAILS_OFF = lazy_pattern(r"(?:\S+ ){0,3}\S*(?:\.\.\.|…)$")
_STANDING_REQUEST = lazy_pattern(
    r"(?:can|could|would|will) you (?:please )?(?:(?:always|never|remember that)\b"
    r"|.*\b(?:from now on|going forward)\b)",
    re.IGNORECASE,
)


def split_sentences(prose: str) -> list[str]:
    sentences, start = [], 0
    for match in _BOUNDARY.finditer(prose):
        if match["end"]:
            sentences.append(prose[start : match.end()])
            start = match.end()
    return [
        sentence.strip().removesuffix(",")
        for sentence in [*sentences, prose[start:]]
        if any(map(str.isalnum, sentence))
    ]


def split_clauses(sentence: str) -> list[str]:
    return [trimmed(clause) for clause in _CLAUSE_BREAK.split(sentence) if clause.strip()]


def trimmed(sentence: str) -> str:
    """Without "ok, by the way," and the like. Cues of a correction ("actually", "now") stay."""
    lead_in = _LEAD_IN.match(sentence)
    rest = _TAG.sub(".", sentence[lead_in.end() if lead_in else 0 :]).strip()
    return rest if len(rest) > 1 else sentence


def asks_to_be_remembered(sentence: str) -> bool:
    lead_in = _LEAD_IN.match(sentence)
    return bool(lead_in and _REMEMBER.search(lead_in[0]))


def is_assertion(sentence: str) -> bool:
    """False for a question, a supposition, and a sentence given up after a few words."""
    if _STANDING_REQUEST.match(sentence):
        return True
    opens_otherwise = any(pattern.match(sentence) for pattern in (_INVERTED, _SUPPOSITION, _TRAILS_OFF))
    return not (opens_otherwise or _QUESTION.search(sentence))
