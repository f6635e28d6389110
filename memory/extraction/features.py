"""What the gate sees of a sentence besides its embedding: its words and its grammatical outline."""

import re
import unicodedata
from itertools import pairwise

from memory.core.patterns import lazy_pattern

_JUDGED_LENGTH = 500
QUOTATION = lazy_pattern(r"""(?<=\S )["“](?:[^\s"”]+ ){2,}[^\s"”]+["”]""")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = lazy_pattern(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+(?:'[a-z]+)?|[:!,]")
_SUFFIX = lazy_pattern(r"(?:ing|ed|ly|(?<!s)s)$")
_FUNCTION_WORD = lazy_pattern(
    r"""the|an?|this|that|these|those|my|our|your|its|all|every|each|any|no|not|i|we|you|it|they|me|us|there|\w+'\w+
    |is|are|was|were|be|been|has|have|had|do|does|did|will|can|must|should|in|on|at|to|for|of|with|by|from|through
    |and|but|or|so|if|when|because|now|\W""",
    re.VERBOSE,
)


def judged_part(sentence: str) -> str:
    """The opening of a sentence, without what it only quotes: citing a rule does not lay it down."""
    return QUOTATION.sub("something", unicodedata.normalize("NFKC", sentence[:_JUDGED_LENGTH]).replace("’", "'"))


def features_of(sentence: str) -> set[str]:
    tokens = _TOKEN.findall(sentence)
    words = ["0" if token[0].isdigit() else token.lower() for token in tokens]
    features = {f"word:{word}" for word in words}
    features |= {f"pair:{left} {right}" for left, right in pairwise(["^", *words, "$"])}
    features.add(f"shape:length {min(len(words).bit_length(), 5)}")
    if any(not token.isascii() for token in tokens):
        return features | {"shape:foreign"}
    outline = ["^", *(_word_class(token, position) for position, token in enumerate(tokens)), "$"]
    features |= {f"outline:{' '.join(outline[:length])}" for length in (2, 3, 4)}
    return features | {f"outline:{left} {right}" for left, right in pairwise(outline)}


def _word_class(token: str, position: int) -> str:
    """Hides the topic, so that "Logs are kept in Loki" teaches something about "Icons are drawn in Figma"."""
    if _FUNCTION_WORD.fullmatch(token.lower()):
        return token.lower()
    if token[0].isdigit():
        return "NUMBER"
    if position and token[0].isupper():
        return "NAME"
    suffix = _SUFFIX.search(token[2:])
    return f"X{suffix[0] if suffix else ''}"
