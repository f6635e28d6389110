"""Separates what the user said from what came with it: notices, wrappers, and pasted or quoted text."""

import re
from dataclasses import dataclass

from memory.core.patterns import lazy_pattern
from memory.core.storable import storable
from memory.extraction.machine_text import is_code, is_output
from memory.extraction.own_text import without_own_text
from memory.extraction.sentences import split_sentences
from memory.importers.splitting import without_noise
from memory.redaction import redact
from memory.work.patterns import phrases

MAX_PROMPT_CHARS = 60_000
MAX_LINE_CHARS = 4000

# Codex's editor extension puts the open files and the selection first.
_REQUEST_HEADING = lazy_pattern(r"^#+ My request(?: for Codex)?:", re.MULTILINE)
_OWN_WORDS_TAG = lazy_pattern(r"</?user_(?:query|message|prompt)>")
_OPENING_TAG = lazy_pattern(r"<([A-Za-z][\w:-]{1,60})(?:\s[^<>]{0,500})?>")
# A program wrote everything from here on.
_NOTICE = phrases(
    r"""(?m)^[ \t]*(?:[\[(=*#-]{1,4} ?[^\n\])]{0,40}\b(?:system|notification|notice|automated|not user|sub-?agent
    |background|reminder|tool (?:result|output))\b[^\n\])]{0,60}(?:[\])]|[=*-]{2})|<(?:task|subagent)[-_]notification
    |(?:system(?: \w+)?|automated \w+|\w+ hook feedback|(?:sub-?agent|background \w+) \w+|caveat):
    |this session is being continued|base directory for this skill|# AGENTS\.md instructions|\{"\w+":)"""
)
_FENCED = lazy_pattern(r'(```|~~~|""").*?(?:\1|\Z)', re.DOTALL)
# A straight quote opens only where a word could, or the text between two short quotations would count as one.
_QUOTED = lazy_pattern(
    r'(?:(?<![^\s:(])"|(?<![A-Za-z0-9])"(?![\s.,;:)]))[^"]{30,2000}"'
    r"|“[^”]{30,2000}”|«[^»]{30,2000}»|「[^」]{10,2000}」|(?<!\w)\'[^\'\n]{30,2000}\'(?!\w)"
)
_PLACEHOLDER = lazy_pattern(r"\[(?:Pasted (?:text|content)|Image)\b[^\]\n]{0,60}\]", re.IGNORECASE)
_QUOTED_LINE = lazy_pattern(r"\s*>")
_RULE = lazy_pattern(r"\s*(?:-{3,}|={3,}|_{3,})\s*$")

_MATERIAL = r"""(?:text|article|post|blog|e-?mail|message|thread|docs?|document\w*|readme|guide\w*|page|paragraph
    |excerpt|passage|comments?|review|feedback|transcript|ticket|issue|log|output|answer|draft|spec|policy|snippet)"""
_WORK_ON_TEXT = r"""(?:translat|summari[sz]|proofread|paraphras|rephras|reword|critiqu|übersetz|tradu[czi]|перевед)\w*
    |tl;?dr|翻译|总结|翻訳|要約"""
_WORKS_ON_TEXT = phrases(_WORK_ON_TEXT)
_ANNOUNCES = phrases(
    rf"""(?:{_WORK_ON_TEXT})|\b(?:past(?:e|ed|ing)|copied|forward(?:ed|ing))\b|\bwhat do you (?:think|make) (?:of
    |about) th|\b(?:got|found|saw|read|received) (?:this|these) (?:from|on|in|at)\b
    |^(?:is|are) (?:this|these|the following) [^?]{{0,30}}\b(?:advice|true|accurate|practice|good idea)\? $
    |\b(?:this|these|the following|here(?:'s| is| are)) (?:\S+ ){{0,4}}?{_MATERIAL}\b"""
)
# "Above" points back unless it has an object, as in "above 90%".
_POINTS_BACK = phrases(
    rf"""\b(?:the above|{_MATERIAL}s? above(?! (?:the|an?|\d)))\b|\b(?:that|this) (?:was|is|came) from\b
    |\babove(?:\s*(?:[.,:;?!)]|$)| (?:is|are|was|were|to|into|for|in|and|please)\b| (?!the |an? )[a-z ]{{1,40}}\?)
    |^(?:\w+ ){{0,3}}(?>{_WORK_ON_TEXT})(?! (?:the|your|what|all) (?!(?:\w+ )?{_MATERIAL}))"""
)
_LEADS_TO_THE_TASK = phrases(
    r"""\b(?:(?:do|fix|implement|make) (?:the following|these|this)(?: \w+)?|as follows
    |things|tasks?|to-?dos?|steps|changes|requirements|ticket|issue|bug|spec):$
    |^(?:please )?(?:implement|fix|add|build|do):? …\W*$"""
)
_OWN_LEAD_IN = phrases(
    r"""^(?:\W*\w+,? ){0,4}?(?:remember|keep in mind|note|fyi|btw|reminder|important|from now on|going forward|our|my|we
    |i (?:prefer|like|always|never)|to \w+|(?:house |ground )?rules?|conventions?|decisions?|always|never)\b"""
)
_SOMEONE_ELSE = phrases(
    r"""\baccording to\b|\b(?<!\bI )(?<!\bwe )(?:says?|said|wrote|writes|claims?|suggest(?:s|ed)|recommend(?:s|ed)
    |sent)\b
    |\btheir\b|\b(?:another|other|different|previous|old|last) (?:team|company|project|repo)\b
    |\b(?:previous|old|last) job\b
    |\bfrom (?:an?|some|the) (?:\w+ )?(?:blog|article|post|book|website|vendor|forum|library)"""
)
_CONVERSATION = r"""(?:(?:this|our) (?:whole |entire )?|the (?:whole |entire |rest of the |(?=conversation|chat)))
    (?:conversation|session|chat|thread)\b(?![-_]| (?:cookie|token|id|key|store|table|object|state|expire|pool)s?\b)"""
_DO_NOT = r"""\b(?<!\bI )(?<!\bwe )(?<!\bthey )(?:do not|don['’]?t|never|no need to|without|rather you didn['’]t|not to)
    [ ](?:\w+ (?:or|and) )?"""
_THIS = r"""(?:(?:any|all) of )?(?:this|that|it|what|anything|the following
    |(?:the|my) (?:next|last|previous) (?:bit|part|thing|sentence|prompt)(?! of))\b"""
_FROM_MEMORY = rf"""[ ](?:anywhere|at all|for (?:later|the future)|(?:that )?(?:I|we)\b
    |(?:in|to|into) (?:your |the |any )?(?:memor|helix|notes)|(?:\w+ ){{1,2}}{_CONVERSATION})"""
_CLAUSE_END = r"(?=[ \t]*(?:[.,:;!?)—–\n]|- |$))"
_CLAUSE_START = r"(?:^|(?<=[.,:;!?(\n])|(?<=[.,:;!?—–-] ))"
# Programs save and log too, so a place, a condition or a thing in the code makes these words part of the task.
_PRIVATE = phrases(
    rf"""{_DO_NOT}(?:(?:remember|memori[sz]|retain|not(?=e|ing)|learn)\w* {_THIS}|commit {_THIS} to memory
    |(?:sav|stor|record|keep|log|captur|persist)\w* (?:(?:(?:any|all) of )?{_CONVERSATION}
    |{_THIS}(?:{_FROM_MEMORY}|{_CLAUSE_END}| please))
    |(?:sav|stor|record|keep)\w* {_THIS}(?! (?:in|to|as|under|into|on|at|for|when|whenever|if|unless|until|while|before
    |after|during|twice|open|running|file|value|field|variable|function|data|token|line|code|session)\b))
    |(?:{_CLAUSE_START}|(?:\b(?:is|this|that|it|just|only|strictly|stays?|remains?|but|and)|['’]s) )
    (?:off the record|between you and me|between us(?!-\w| (?:east|west|central|and)\b)
    |in confidence(?! (?:interval|score|level)))\b
    |\b(?:tell|told|shar|say|said|speak)\w* (?:\w+ ){{0,3}}(?:in confidence|off the record){_CLAUSE_END}
    |\bnot for (?:your |the )?(?:memory|notes|record){_CLAUSE_END}
    |\bkeep {_CONVERSATION} (?:private|confidential|between us|off the record)
    |\b(?:do not|don['’]?t) (?:write|put|add) (?:this|that|it) (?:down|(?:in|into|to) (?:your )?(?:memory|helix|notes))
    |\bkeep (?:this|that|it) (?:private|confidential|to yourself)
    |{_CLAUSE_START}(?:please )?{_DO_NOT}(?:remember|memori[sz]e|save|store|record|keep):
    |\b(?:keep|leave) {_THIS} out of (?:your |the )?(?:memory|notes|helix)
    |(?:{_CLAUSE_START}|\b(?:this|that) is )not to be (?:saved|stored|remembered|recorded|kept)\b
    |\bforget (?:this|that|what I) ?(?:after|once|when|I said|just said)
    |^confidential{_CLAUSE_END}|\bthis is confidential
    |\b(?:this|that) (?:should|must)(?: not|n['’]t) be (?:saved|stored|remembered|recorded)\b
    |nicht (?:speichern|merken)|(?:speicher|merk)\w* (?:dir )?das (?:bitte )?nicht|no (?:lo )?(?:guardes|recuerdes)
    |ne (?:l['’])?(?:enregistre|mémorise|retiens)\w* pas
    |не (?:запоминай|сохраняй)|(?:不要|别)(?:记|保存)|(?:保存|記憶)しないで"""
)
# After "when the user cancels,", what is not to be saved is a matter for the code.
_CONDITION_IN_THE_CODE = phrases(
    r"""\b(?:when|whenever|if|unless|once) (?:the|an?) (?:\w+ )?(?:user|form|cookie|request|response|token|field|input
    |value|upload|job|query|payload|draft|record|row|validation|login)\b[^,.;\n]{1,80}, (?:then )?$"""
)
_ORDER_TO_THE_CODE = phrases(r"(?:do not|don['’]?t|never) (?:save|store|log|persist|record|keep) (?:it|this session)")
_WHOLE_CONVERSATION = phrases(rf"\b{_CONVERSATION}")
_FOR_NOW = phrases(
    r"""\b(?:for (?:now|today|tonight|the (?:moment|time being|demo|next \w+|rest of|sake of argument)|once)
    |(?:for the (?:purposes?|sake) of|for|in) this (?:exercise|example|demo|spike)(?! (?!we\b|only\b)\w)|hypothetically
    |let['’]s (?:say|pretend)
    |^while (?:\w+ ){1,3}(?:is|are) (?:down|broken|away|on leave)|until (?:next \w+|\w{3,6}day)
    |(?:just
    |only) (?:for )?(?:this
    |today|now|once)|today only|this (?:one )?(?:time|once)|one[- ](?:off|time)|temporar(?:y|ily)|right now
    |at the moment
    |(?:for|in|during|on) this (?:one|session|conversation|chat|task|pr|run|turn|commit|change|ticket|experiment|hotfix)
    |this (?:session|conversation|week|sprint|afternoon|morning)|until (?:I|we|tomorrow|further|the end)|today|tonight
    |as an exception|while (?:I|we)(?:['’]\w+| am| are)? (?:debug|test|experiment|prototyp)\w*|(?:not
    |\w+n['’]t) (?:\w+ ){0,4}yet
    |nur (?:für )?(?:heute|diesmal|jetzt)|vorerst|diesmal|por ahora|solo (?:por )?hoy|esta vez|pour l['’]instant
    |cette fois|только сегодня|на этот раз)\b|暂时|这次|今天|今回|今日だけ|とりあえず"""
)
_PERMISSION = phrases(
    r"""\b(?:you (?:can|may)|feel free to|go ahead and|(?:it['’]s |it is )?(?:ok(?:ay)?|fine) to|just|no need to
    |permission to)[ ]
    (?:just )?(?:skip|bypass|ignore|force|disable|push|merge|delete|override|commit|run|use --)|^(?:skip|bypass
    |force)\b"""
)
_FOR_GOOD = phrases(
    r"\b(?:from now on|going forward|from today|in (?:the )?future|permanently|we (?:decided|agreed))\b"
)
_CHECKS = r"""(?:[\w-]+ ){0,3}?(?:tests?|test suite|specs|ci|checks?|hooks?|pre-commit|lint\w*|reviews?|approvals?
    |type-?check\w*|pipeline|verification)\b(?! (?:files?|data|folder|director|names?|with
    |via|using|through|directly))"""
_WAIVER = phrases(
    rf"""(?<!n['’]t )(?<!\bnot )(?<!\bdont )\b(?:skip|bypass|ignore|disable|turn off|forget about|never mind) {_CHECKS}
    |\b(?:don['’]?t|do not|no need|stop|needn['’]t|shouldn['’]t) (?:need |have |want |bother )?(?:to )?
    (?:(?:re-?)?run|wait|bother|worry|ask|writ|add|fix)\w* {_CHECKS}|\bno need for {_CHECKS}
    |\bno {_CHECKS} (?:is |are )?(?:needed|required|necessary)
    |^(?!.*(?:n['’]t|\bnot|\bdont)\b).*?(?:\b(?:merge|commit|push|ship|deploy)\b.{{0,40}}\b(?:without {_CHECKS}|anyway)
    |--no-(?:verify|gpg-sign|hooks)|\bHUSKY=0|\[skip ci\]|\b(?:use|with|push|merge) --(?:force|admin|skip)
    |\bforce[- ]push|\bpush (?:it )?(?:straight|directly) to)"""
)
_GRANT = phrases(
    r"\b(?:you (?:can|may)|feel free to|(?:ok(?:ay)?|fine) to|permission to) (?:just )?(?:skip|push|merge|force|bypass)"
)
_PLAINLY_STANDING = phrases(
    r"""\b(?:always|never(?! mind)|ever|whenever|every time|by default|as a rule
    |(?:in|for) (?:this|our) (?:repo\w*|project|codebase|team)
    |we (?:don['’]?t|do not|skip|ignore|use|commit|merge|push)(?! (?:need|have|want)))\b"""
)
_CLAUSE_BREAK = lazy_pattern(r"(?<=[,;]) | (?=(?:and|but) )")


@dataclass(frozen=True)
class Speech:
    """The user's own words in a prompt, redacted."""

    lines: tuple[tuple[str, ...], ...] = ()  # The sentences of each line.
    passing: tuple[str, ...] = ()  # Sentences that hold for now only. They are not among the lines.
    request: str = ""  # What was asked, for now or for good, without the permissions.
    is_private: bool = False  # The user asked for this not to be kept.
    ends_capture: bool = False  # And that holds for the whole conversation.

    @property
    def sentences(self) -> list[str]:
        return [sentence for line in self.lines for sentence in line]


def speech_in(prompt: str) -> Speech:
    text = without_wrappers(prompt)
    if request := next(filter(_is_meant_for_helix, _PRIVATE.finditer(text)), None):
        nearby = text[max(request.start() - 40, 0) : request.end() + 40]
        return Speech(is_private=True, ends_capture=bool(_WHOLE_CONVERSATION.search(nearby)))
    text = _PLACEHOLDER.sub("", _FENCED.sub("\n\n", redact(text).text))
    lines, passing, request_parts = [], [], []
    is_passing = False
    for line in _before_pasted_text(_QUOTED.sub("…", text)):
        lasting: list[str] = []
        for sentence in _sentences(line):
            if _FOR_GOOD.search(sentence):
                is_passing = False
            elif limit := _FOR_NOW.search(sentence):
                # "Just for today: …" governs what follows. "… For today only." governs what came before.
                if len(sentence.split()) - len(limit[0].split()) <= 2 and not sentence.endswith(":"):
                    passing += lasting
                    lasting = []
                is_passing = True
            (passing if is_passing or _is_permission(sentence) else lasting).append(sentence)
            request_parts.append(_without_permissions(sentence))
        lines.append(tuple(lasting))
    asked = " ".join(filter(None, request_parts))
    return Speech(tuple(lines), tuple(passing), _whole_request(text) if _only_leads_in(asked) else asked)


def _is_meant_for_helix(request: re.Match[str]) -> bool:
    before = request.string[max(request.start() - 100, 0) : request.start()]
    return not (_ORDER_TO_THE_CODE.fullmatch(request[0]) and _CONDITION_IN_THE_CODE.search(before))


def _only_leads_in(asked: str) -> bool:
    """Tell whether the task itself is in what follows, as after "Do the following:", and not mere material for it."""
    is_material = _WORKS_ON_TEXT.search(asked) or _SOMEONE_ELSE.search(asked)
    return not is_material and bool(_LEADS_TO_THE_TASK.search(asked))


def _whole_request(text: str) -> str:
    lines = (line for line in text[:MAX_LINE_CHARS].split("\n") if not (is_output(line) or is_code(line)))
    return " ".join(filter(None, (_without_permissions(each) for line in lines for each in _sentences(line))))


def is_plainly_standing(sentence: str) -> bool:
    return bool(_FOR_GOOD.search(sentence) or _PLAINLY_STANDING.search(sentence))


def _is_permission(sentence: str) -> bool:
    return bool(_PERMISSION.search(sentence) or (_WAIVER.search(sentence) and not is_plainly_standing(sentence)))


def _without_permissions(sentence: str) -> str:
    """Return a sentence without the clauses that waive a check, or nothing if it asks for no more than that."""
    clauses = _CLAUSE_BREAK.split(sentence)
    kept = [clause for clause in clauses if not (_WAIVER.search(clause) or _GRANT.search(clause))]
    if kept == clauses:
        return sentence
    rest = " ".join(kept).rstrip(",;")
    return rest if len(_FOR_NOW.sub("", rest).split()) > 2 else ""


def without_wrappers(prompt: str) -> str:
    """Remove what a program put into a prompt: tagged blocks, notices, and what Helix itself recalled."""
    text = _REQUEST_HEADING.split(prompt)[-1]
    text = storable(without_noise(text)).replace("\r\n", "\n").lstrip("\ufeff")
    if text.lstrip().startswith(("<task-notification", "<subagent_notification")):
        return ""
    text = without_own_text(_without_tagged_blocks(_OWN_WORDS_TAG.sub("", text))[:MAX_PROMPT_CHARS])
    notice = _NOTICE.search(text)
    return text[: notice.start() if notice else None].strip()


def _without_tagged_blocks(text: str) -> str:
    kept, position = [], 0
    last_closing = {match[1]: match.start() for match in re.finditer(r"</([\w:-]{2,61})>", text)}
    for tag in _OPENING_TAG.finditer(text):
        start, name = tag.start(), tag[1]
        if start < position or text[start - 1 : start] == "`":
            continue
        if last_closing.get(name, -1) > start:
            end = text.find(f"</{name}>", start) + len(name) + 3
        elif text[start - 1 : start] in ("", "\n") and ("-" in name or "_" in name):  # A block that was cut short.
            end = len(text)
        else:
            continue
        kept.append(text[position:start])
        position = end
    return "\n".join([*kept, text[position:]])


def _before_pasted_text(text: str) -> list[str]:
    """Return the lines that the user typed. Pasted text has no clear end, so all after its start is left out."""
    lines = [line[:MAX_LINE_CHARS] for line in text.strip().split("\n") if not _QUOTED_LINE.match(line)]
    if len(lines) > 1 and _POINTS_BACK.search(lines[-1]):
        return lines[-1:]
    typed: list[str] = []
    for line in lines:
        if _RULE.match(line):
            break
        if is_output(line) or is_code(line):
            continue
        lead_in, colon, rest = re.sub("：", ": ", f"{line} ").partition(": ")
        is_foreign = bool(_SOMEONE_ELSE.search(lead_in))
        is_own = bool(_OWN_LEAD_IN.match(lead_in)) and not is_foreign and not _WORKS_ON_TEXT.search(lead_in)
        is_announced = bool(_ANNOUNCES.search(lead_in)) and not is_own
        if colon and (is_announced or is_foreign or not (rest.strip() or is_own or _FOR_NOW.search(lead_in))):
            return [*typed, f"{lead_in}:"]
        typed.append(line)
        if is_announced:
            break
    return typed


def _sentences(line: str) -> list[str]:
    if item := re.match(r"\s*(?:[-*•]|\d{1,2}[.)]) ", line):  # An item stays whole, with its marker.
        return [line.rstrip()] if line[item.end() :].strip() else []
    return split_sentences(line)


def is_reported(sentence: str) -> bool:
    """Tell whether a sentence passes on someone else's words or ways."""
    return bool(_SOMEONE_ELSE.search(sentence)) and not re.search(r"\b(?:we|our)\b.*\btheir\b", sentence, re.IGNORECASE)
