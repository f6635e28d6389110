"""Chooses the sentences of a prompt that can outlast the task: corrections, and standing facts and rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memory.core.patterns import lazy_pattern
from memory.extraction.sentences import is_assertion
from memory.work.patterns import phrases, word_set
from memory.work.speech import Speech, is_plainly_standing, is_reported

LONG_PROMPT_CHARS = 600
MAX_STANDING = 5
MAX_CORRECTING = 2
MAX_CORRECTION_CHARS = 400

_FILLER = r"(?:(?:ok(?:ay)?|please|pls|now|also|and|but|so|then|oh|hmm+|hey|yes|yeah|great|thanks|first|next|just)\W+)*"
_REQUEST = phrases(
    rf"""^\W*{_FILLER}(?:(?:can|could|would|will) (?:you|we)|let['’]?s|I(?: would|['’]d) like|I (?:want|need)
    |we need to|help
    |add|fix|write|create|make|run|show|check|update|remove|delete|rename|refactor|change|move|open|try|look|find
    |explain
    |implement|generate|revert|review|replace|set ?up|build|investigate|rewrite|convert|read|install|deploy|debug|commit
    |push|merge|rebase|continue|go ahead|give|tell|migrate|test|analy[sz]e|extract|split|clean|port|plan|research)\b"""
)
# Any other first word that takes an object is a verb too, unless it starts a rule or a phrase.
_IMPERATIVE = phrases(
    rf"""^\W*{_FILLER}(?!(?:use|prefer|keep|avoid|remember|note|treat|put|name|never|always|not|in|on|at|by|for|from
    |of|to|with|without|all|both|only|half|when|whenever|if|unless|since|because|after|before|during|inside|across
    |under|as|is|actually|no|yes|fyi|btw|and|but|so|also|now|oh|ok|okay)\b)
    [a-z]+ (?:the|an?|this|these|those|it|them|my|me|with)\b"""
)
_AT_HAND = phrases(
    r"""\b(?:(?:can|could|would) you|please|let['’]s|I(?:['’]d| would)|I (?:just|\w+ed) (?:an?|the|it|them)
    |we (?:should|could|might)|(?:(?:could|should|would)(?:n['’]?t)?|can(?:['’]?t)?|shall|don['’]?t) (?:we|I)|why not
    |we (?:lost|got|had|broke|didn['’]t)|(?<=, )(?:is|was|does|did) (?:it|that|this|we)|(?<=, )(?:why|how come)|somehow
    |you|I (?:mean|see|guess|think)|we can|for example|bug|feature|(?:does|is)n['’]t (?:that|it|this)
    |(?:is|are) (?:getting|being) \w+(?:ed|en)
    |maybe|still|failed|broken|(?:does|did|is)n['’]?t work\w*|not working)\b|^(?:so|but|\*\*|#)\W|(?<!\w)[@#][\w.]"""
)
# "We" with a verb in the plain present tense tells of a habit.
_HABIT = r"""(?<!\bif )(?<!\bdo )(?<!\bdid )(?<!\bare )(?<!\bcan )(?<!ould )\bwe (?:only |also |all |generally[ ]
    |usually |don['’]t |do not |no longer )?
    (?!(?:need|want|should|shouldn|could|can|cannot|have|haven|had|will|would|might|may|must|are|aren|were|did|didn|do
    |don|just
    |end|get|got|see|saw|lost|know|think|seem|still|now|already|then|also|only|all|broke|made|ran|went|found
    |\w+ed|(?!apply|rely)\w+ly)\b)[a-z]+"""
_STANDING = phrases(
    rf"""{_HABIT}|\bwe(?:['’]ve| have)? (?:decided|agreed|chose|picked|switched|moved|settled|standardi[sz]ed
    |deprecated|dropped|migrated)\b
    |(?:^\W*{_FILLER}|\b(?:we|I|you|please|should|must) |[,;:] )(?:always|never)\b(?! mind)
    |\b(?:from now on|going forward|in (?:the )?future|remember|keep in mind|as a rule|for future reference|fyi|btw
    |(?:before|after) (?:each|every|any)|whenever|every time|by default|by convention
    |by the way|(?:in|for|across) (?:this|our) (?:repo\w*|project|codebase|team)|our (?:\w+ ){{1,3}}(?:is|are|runs?
    |uses?|lives?)
    |I (?:prefer|hate|dislike|use|work|am an?)|I['’]m an?|my name)\b
    |\b(?:immer|niemals|ab sofort|siempre|nunca|toujours|jamais|sempre|всегда|никогда)\b
    |总是|一律|以后|必ず|常に|今後"""
)
# In a request, this only says how far the task goes: "Write a test for each endpoint".
_FOR_EACH = phrases(r"\b(?:on|for|in) (?:each|every|any)\b")
# A rule for an occasion that comes again and again, wherever in a sentence it stands.
_ROUTINE = phrases(
    r"""\b(?:(?:before|after) (?:\w+ing|each|every|any)|whenever|every time) [^,.;]{1,60}?,?[ ]
    (?:we|you) (?:always |should |must |want to |need to |have to )+\w.*"""
)
_REASON = phrases(r"^(?:because|otherwise|that way|the reason|it|they|that['’]s|this (?:is|keeps|avoids))\b")

_OBJECTION = phrases(
    rf"""^\W*{_FILLER}(?:(?:no+|nope|nah|wrong|wait|actually|nein|non|нет)\b(?! (?:need|problem|worries|idea|longer
    |one))
    |that['’]?s (?:wrong|not)|that is (?:wrong|not)|not (?:like )?that|why (?:did|are|do|would) you
    |I (?:already |just )?(?:told|said|asked|thought)|you (?:forgot|keep|did not
    |didn['’]t|used)\b|不对|不是|いいえ|違)"""
)
_OPENER = phrases(
    r"^(?:(?:no+|nope|nah|wrong|wait|actually|stop|ok(?:ay)?|hmm+|oh|ugh|nein|non|нет)(?:[,.!:]+| [—–-]) ?)+"
)
_NOT_A_RULE = (
    r"(?:worry|bother|know|think|see|understand|care|mind|get|remember|forget|have|need|do (?:that|this|it))\b"
)
# These correct the agent by themselves.
_PROHIBITION = phrases(
    rf"""(?:^\W*{_FILLER}|[,;] |\b(?:we|you|please) )(?:don['’]?t|do not|never|should(?: not|n['’]t)|must(?: not
    |n['’]t))[ ]
    (?!{_NOT_A_RULE})\w|^\W*{_FILLER}stop \w+ing\b|\bI (?:don['’]?t|do not) want\b
    |\b(?:use|prefer)\b.{{1,80}}(?:\binstead\b|\brather than\b|,? not \w)|\binstead of\b.{{1,60}}\buse\b"""
)
# By itself, this is as often an instruction for the task at hand.
_DO_NOT = phrases(rf"(?:^\W*{_FILLER}|[,;.!] |\b(?:no|you|please) )(?:don['’]?t|do not) (?!forget\b)(\w.*)")
_NAMES_ANOTHER_WAY = phrases(rf"^{_FILLER}(?:use|prefer)\b|\binstead\b|\brather than\b")
_NO_OTHER_WAY = phrases(
    rf"""^{_FILLER}(?:I|we|it|that|this|they|there|the|you|let|because|since|as|or|if|unless|until|don['’]?t|do not
    |leave|wait)\b"""
)
_CLAUSE_BREAK = lazy_pattern(r"[,;] | [—–-] ")
# These do once the user has objected, or stopped the agent.
_NORM = phrases(
    rf"""{_HABIT}|\b(?:use|uses|prefer|avoid|always|never|instead of|rather than|belongs? in|(?:go|goes|lives?) (?:in
    |under))\b
    |\bit['’]?s \S+ here\b|\bthis (?:is an? \S+ (?:repo\w*|project|codebase)
    |(?:repo\w*|project|codebase) is (?:on|in))\b
    |\b(?:nothing|nobody|no one) (?:goes|is allowed|pushes|commits|merges|ships|deploys)\b
    |(?<!\bit )(?<!\bthis )(?<!\bthat )(?<!\bthey )(?<!\bI )\b(?:should|must|has to|have to)\b|, not \w
    |\b(?:wir \w+en|usamos|utilisons|on utilise|используем)\b|我们用|を使"""
)
_TICKET = phrases(r"\W*(?:new )?(?:feature|bug|task|todo|issue|problem)\W{0,3}:")
_POINTING = phrases(r"\b(?:(?:the )?(?:other|first|second|last|previous|same|that|this) one|line \d+|option \w)\b")
_PIECE = lazy_pattern(r"[^\W\d_]{3,}")


@dataclass(frozen=True)
class Deed:
    """Something that the agent did or said, as a correction can refer to it."""

    description: str  # It follows "the agent".
    words: str
    was_refused: bool = False


def _is_request(sentence: str) -> bool:
    return bool(_REQUEST.match(sentence) or _IMPERATIVE.match(sentence))


def _is_standing(sentence: str) -> bool:
    return bool(_STANDING.search(sentence) or (_FOR_EACH.search(sentence) and not _is_request(sentence)))


def correcting_sentences(speech: Speech, deeds: Sequence[Deed], *, was_stopped: bool) -> list[str]:
    """Return the sentences that say how the agent should have worked, with the reason or alternative after them."""
    sentences = speech.sentences
    if not sentences or sum(map(len, sentences)) > 2 * LONG_PROMPT_CHARS:
        return []
    objects = was_stopped or bool(_OBJECTION.match(sentences[0]))
    # Beside a new request, a prohibition is a condition of that task.
    if not objects and _is_request(sentences[0]):
        return []
    chosen: list[str] = []
    for before, sentence, after in zip(["", *sentences], sentences, [*sentences[1:], ""], strict=False):
        if _POINTING.search(sentence) or is_reported(sentence) or len(sentence) > MAX_CORRECTION_CHARS:
            continue
        is_norm = is_assertion(sentence) and bool(_PROHIBITION.search(sentence) or (objects and _NORM.search(sentence)))
        if forbidden := _forbidden_for_now(sentence):
            is_objection = objects or any(_pieces(forbidden) & _pieces(deed.words) for deed in deeds)
            is_norm = is_norm and is_objection and _names_alternative(forbidden, after)
        if is_norm or (before in chosen and not _is_request(sentence) and len(sentence.split()) > 2):
            chosen.append(sentence)
    return chosen[:MAX_CORRECTING]


def _forbidden_for_now(sentence: str) -> str:
    """Return what follows a "don't" that nothing marks as standing."""
    found = _DO_NOT.search(sentence)
    return found[1] if found and not (_is_standing(sentence) or is_plainly_standing(sentence)) else ""


def _names_alternative(forbidden: str, next_sentence: str = "") -> bool:
    """Tell whether a prohibition comes with another way to work, and not with the next step of the task."""
    clauses = _CLAUSE_BREAK.split(forbidden)[1:]
    if any(_NAMES_ANOTHER_WAY.search(each) or _is_standing(each) for each in (*clauses, next_sentence)):
        return True
    return any(len(each.split()) > 2 and not (_NO_OTHER_WAY.match(each) or _is_request(each)) for each in clauses)


def _is_for_now(sentence: str) -> bool:
    forbidden = _forbidden_for_now(sentence)
    return bool(forbidden) and not (_is_item(sentence) or _names_alternative(forbidden))


def _pieces(text: str) -> set[str]:
    return set(_PIECE.findall(text.lower())) - {"the", "and", "with", "for", "that", "this"}


def correction_text(sentences: Sequence[str], deeds: Sequence[Deed]) -> str:
    """Put a correction into words that stand alone, with the deed that it most likely corrects."""
    said = _OPENER.sub("", " ".join(sentences)).strip()
    mentioned = set(_PIECE.findall(said.lower()))

    def fit(deed: Deed) -> tuple[bool, int]:
        return deed.was_refused, len(mentioned & set(_PIECE.findall(deed.words.lower())))

    deed = max(reversed(deeds), key=fit)
    return f"{_as_sentence(said)} (Said after the agent {deed.description}.)"


def routines_in(speech: Speech) -> list[str]:
    """Return the rules for a recurring occasion that a request states in passing."""
    requests = (sentence for sentence in speech.sentences if _is_request(sentence) and is_assertion(sentence))
    rules = (rule[0] for sentence in requests if (rule := _ROUTINE.search(sentence)))
    return [_as_sentence(rule) for rule in rules if len(rule) <= MAX_CORRECTION_CHARS][:MAX_CORRECTING]


def text_for_gate(speech: Speech, *, taken: Sequence[str] = ()) -> str:
    """Return what the gate may weigh. In a request or a long prompt, that is only what is marked as standing."""
    sentences = speech.sentences
    if not sentences or sentences[0].startswith("/"):
        return ""
    wanted = [each for each in sentences if not (each in taken or is_reported(each) or _TICKET.match(each))]
    wanted = [each for each in wanted if not _is_for_now(each)]
    is_task = any(_is_about_the_task(sentence) for sentence in sentences if not _is_item(sentence))
    if is_task or sum(map(len, sentences)) > LONG_PROMPT_CHARS:
        wanted = _standing(wanted)
    kept = set(wanted[:-1] if wanted and wanted[-1].endswith(":") else wanted)  # It led into pasted text.
    return "\n".join(" ".join(sentence for sentence in line if sentence in kept) for line in speech.lines).strip()


def _is_about_the_task(sentence: str) -> bool:
    asks = not is_assertion(sentence) or _is_request(sentence) or _AT_HAND.search(sentence)
    return bool(asks) and not _is_standing(sentence)


def _is_item(sentence: str) -> bool:
    return bool(re.match(r"\s*(?:[-*•]|\d{1,2}[.)]) ", sentence))


def _standing(sentences: Sequence[str]) -> list[str]:
    kept: list[str] = []
    marked, in_list, follows_marked = 0, False, False
    for sentence in sentences:
        in_list = in_list and _is_item(sentence)
        is_marked = marked < MAX_STANDING and _is_standing(sentence)
        if is_marked or in_list or (follows_marked and _REASON.match(sentence)):
            kept.append(sentence)
        marked += is_marked
        in_list, follows_marked = in_list or (is_marked and sentence.endswith(":")), is_marked
    return kept


def _as_sentence(text: str) -> str:
    first = text.split(maxsplit=1)[0]
    text = text[0].upper() + text[1:] if first.lower() in _STARTERS else text
    return text if text.endswith((".", "!", "?", "。")) else f"{text}."


# Only these are capitalised, since another first word may be a name, such as `pnpm`.
_STARTERS = word_set(
    """we use don't do never always please you i the stop prefer avoid before after whenever this our"""
)
