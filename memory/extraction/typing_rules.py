"""Which type of memory a statement is, and whether it is about the person or the code."""

import re

from memory.core.patterns import lazy_pattern
from memory.core.vocabulary import MemoryType
from memory.extraction.features import QUOTATION
from memory.extraction.wording import wording

# The opening of a statement decides, so a long one costs no more than a short one.
_JUDGED_LENGTH = 400
_ROLE = (
    r"(?:engineer|developer|dev|programmer|designer|scientist|analyst|architect|manager|lead|founder|student|researcher"
    r"|consultant|freelancer|contractor|maintainer|sre|cto|dba|intern|beginner|teacher)"
)
_IDENTITY = wording(
    rf"""\b(?:my (?:role|title|background)|(?:my|the user's) (?:name|job(?: title)?|time ?zone|pronouns|working hours
    |(?:first|native) language|(?:github )?(?:handle|username))) (?:is
    |are)\b(?! (?:\w+ed|shown|kept|read|sent|set) )|(?:^|[,.] |please |can )call me (?!when|if|back|at|on)
    |\bi go by\b|\b(?:i'm|i am|i work as|^(?:the )?user is) (?:an?|the) (?:[\w/+#-]+ ){{0,4}}{_ROLE}\b
    |\b(?:i'm|i am|^(?:the )?user is) (?:(?:based|located|living) in|(?:\S+ )?colou?r.?blind|dyslexic|new to
    |(?:in|on) (?:the )?(?:utc|gmt|[cemp][sd]?t\b|cest|[\w/]+ time))
    |(?:^|[,!] )(?:i'm|i am) (?-i:[A-Z][a-z]+)(?: (?-i:[A-Z][a-z]+))?(?:[,.]|$| and\b)
    |\bi (?:live in|work (?:at|for|remotely)|speak)\b|\bi(?:'ve| have) .{{0,40}}\byears of\b
    |\bich (?:heiße|wohne|arbeite als)|\bmein name ist|\bich bin .{{0,30}}entwickler|\bme llamo|\bmi nombre es
    |\bvivo en|\bsoy (?:desarrollador|ingenier)|\bje m'appelle|меня зовут|я живу|我叫|我的名字|我住在
    |我是.{{0,12}}(?:工程师|开发)|私の名前|と申します|私は.{{0,16}}エンジニア"""
)
_PREFERENCE = wording(
    r"""\bi(?:'d| would)? (?:(?:really|much|strongly|generally|usually|always|personally|still|now|don't
    |do not) ){0,2}(?:prefer|(?<!'d )(?<!would )like|love|hate|dislike|rather|favou?r|can't stand)\b
    |\bi (?:always|never|usually|normally|mostly|only|tend to|avoid) |\bmy (?:preference|preferred|favou?rite)\b
    |\bnot (?:a fan|keen on)\b
    |(?:^|, |\bpersonally )i (?:don't |do not )?(?:use|write|code|develop|work (?:in|on an?|with))\b
    |\b(?:my|the user's) (?:(?:main|primary|usual|default|dev|work) )?(?:editor|ide|shell|terminal|os|operating system
    |laptop|machine|computer|browser|keyboard(?: layout)?|language) (?:is|runs)\b
    |^i(?:'m| am) on (?:an? )?(?:mac|windows|linux|wsl)
    |^(?:user (?:always|never|usually)|(?:the )?user works (?:in|on an?))\b
    |^(?:please |always )*(?:ask|check with|tell|warn) me (?:first|before)\b
    |^(?:the )?(?:user )?(?:prefers|likes|dislikes|hates|wants)\b
    |\b(?:keep|make) (?:your )?(?:answers|replies|responses|explanations)\b
    |^(?:please |always )*(?:answer|reply|respond) (?:(?:to )?me )?in\b|\bich (?:bevorzuge|mag|hasse)|\bprefiero
    |\bme gustan?\b|\bje préfère|предпочитаю|мне (?:не )?нравится|我(?:更|不|比较)?(?:喜欢|偏好|习惯)|好き|好み"""
)
_DECISION = wording(
    r"""\b(?:decided|decision|chose|chosen|picked|opted|settled on|agreed|ruled out|rejected|adopted
    |standardi[sz]ed|(?:went|going|go|stick(?:ing)?|stay(?:ing)?) with
    |(?:switch|migrat|mov)(?:ed|ing) (?:\S+ ){0,4}(?:to|from|off)|in favou?r of
    |we(?:'re|'ve| are| have)? (?:dropp|ditch|replac)(?:ed|ing)|we(?:'ll| will) use|let's use|entschieden
    |umgestellt|decidi\w+|elegimos|optamos|choisi|решили|выбрали|перешли)\b
    |\b(?:we|uses|is|are)\b.{0,120}\b(?:instead of|rather than)\b|\bwe\b.{0,120}\bbecause\b
    |决定|选择了|选用|改用|採用
    |ことにし|に決め"""
)
_CONVENTION = wording(
    r"""\b(?:always|never|must|should(?:n't)?|convention|policy|rule|from now on|going forward|(?:has|have) to
    |(?:is|are) (?:named|prefixed|banned|forbidden|required|not allowed)|(?:snake|camel|kebab|pascal)[_ -]?case
    |(?:is|are) (?:written|spelled) (?:as|in (?:british|american|english|the))|goe?s? (?:through|via)
    |follows?|immer|nie(?:mals)?|muss|müssen|siempre|nunca|deben?|toujours|jamais|всегда|никогда|должн\w+|нельзя)\b
    |^(?:please )?(?:all|every|each|no|use|prefer|avoid|keep|don't|do not|only) |必须|一律|禁止|不要|总是|统一|必ず
    |常に|こと。?$"""
)
# An order follows, as in "then restart it". In "then by date" or "then sends it" something is only described.
_THEN_DO = r"then (?!(?:to|by|in|on|at|from|the|an?|both|each|one|its?|[a-z]+(?<![su])s|(?-i:[A-Z])\w*)\b)\w"
_PROCEDURE = wording(
    rf"""^(?:to|how to|when(?:ever)?|if|before|after|um|para) .{{3,120}}[,:]\s+(?:you )?(?:first|run|bump|restart
    |delete|clear)\b|^(?:to|how to) \w.{{2,80}}[,:]|[,;] (?:and )?{_THEN_DO}
    |(?:^|[.,:;] |\b(?:you|we) )first\b.{{3,200}}\bthen\b|\bfirst(?:[,.;]| and)? then\b
    |(?:^|\s)1[.)] [^\n]{{2,200}}\s2[.)] |\b(?:steps|procedure|process|runbook|checklist
    |routine)(?: (?:is|are|for .{{1,40}}))?:|\bzuerst\b.{{3,200}}\bdann\b|\bprimero\b.{{3,200}}\b(?:luego|después)
    |сначала.{{3,200}}(?:потом|затем)|先.{{1,80}}(?:然后|再)|手順"""
)
_MONTH = r"(?:jan(?:uary)?|feb(?:ruary)?|march|april|may|june|july|aug(?:ust)?|(?:sept|nov|dec)(?:ember)?|oct(?:ober)?)"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_WHEN = wording(
    rf"""\b(?:yesterday|last (?:night|week|month|year|quarter|sprint|{_DAY}|{_MONTH})
    |\w+ (?:days?|weeks?|months?) ago|on (?:{_DAY}|\d{{4}}-\d\d-\d\d|\d{{1,2}}(?:st|nd|rd|th)? {_MONTH})
    |(?:on|in) {_MONTH})\b|^\d{{4}}-\d\d-\d\d"""
)
_HAPPENED = wording(
    r"""\b(?:outage|incident|went down|was down|took down|broke|crashed|failed|lost|caused|rolled back|shipped
    |launched|released|deployed|fixed|met|had|spent|hit|ran out|wiped|leaked|expired|happened|debugged|demoed)\b"""
)
# Episodes fade and correct nothing, so a dated change or a rule with its history must not become one.
_STILL_HOLDS = wording(r"\b(?:now|no longer|any ?more|since|until|instead|always|never|must|every|is|are|will)\b")
_PROJECT = wording(
    r"""\b(?:this|the|our) (?:repo|repository|monorepo|project|codebase|app|product|backend|frontend|stack) (?:is
    |uses|has|runs|consists|contains)\b|\bwe(?:'re| are) building\b|\b(?:written|built) (?:in|with|on)\b
    |\barchitecture\b|\bmonorepo\b|^our stack\b|\bis an? (?:[\w-]+ ){0,3}(?:app|system|platform|tool|library
    |game)\b"""
)
_ENTITY = lazy_pattern(
    r"""^(?:[A-Z][\w-]+[ ]){1,2}(?:\([^)]{1,40}\)[ ]|(?:from|on|in)[ ](?:\w+[ ]){1,3})?
        (?:owns|maintains|leads|manages|reviews
          |is[ ](?:our|responsible|in[ ]charge|the[ ](?:\w+[ ]){0,3}(?:who|that|lead|owner)))\b
    | ^(?:[A-Z][\w-]+[ ]){1,2}(?:is|are)[ ](?:an?|the)[ ](?:[\w-]+[ ]){0,3}
        (?:vendor|provider|customer|client|partner|team|contact|manager|engineer|designer|maintainer|contractor)\b
    | ^[a-z]+(?:-[a-z]+)+[ ]is[ ](?:an?|the|our)[ ]
    | \b(?:owned|maintained)[ ]by\b|\bpoint[ ]of[ ]contact\b|(?:'s|\bis)[ ]our[ ](?:internal|in-house)\b""",
    re.VERBOSE,
)
_SNIPPET = lazy_pattern(r"```|~~~|\b(?:one-liner|snippet)\b|(?:^|: )`[^`][^` ]*+ [^`]++`\.?$")
_ABOUT_THE_WORK = wording(
    r"""\b(?:we|our|us|here|this|these|that one|team|wir|unser\w*|diese\w*|nuestr\w+|est[ea]|мы|наш\w*|этом)\b
    |\b(?:in|for|on|of) (?:the )?(?:[\w-]+ )?(?:repo|project|service|app|module|codebase|api|backend|frontend)\b
    |\b(?:prefer|like|love|hate|rather) (?:the|it|that|option|your)\b|\w/\w+\.\w|我们|项目|この"""
)
_ONE_PROJECT = wording(r"\b(?:in|for|on) (?:this|the|our) (?:[\w.-]+ )?(?:repo|repository|project|codebase)\b")
_EVERYWHERE = wording(r"\b(?:all|every|any|across)(?: of)?(?: my)? (?:projects?|repos?(?:itories)?)\b")
_PERSONAL = wording(r"\b(?:i|me|my)\b")
# A liking for some purpose may belong to the project at hand, unless the purpose is one that every project has.
_MAY_BE_LOCAL = wording(
    r"""\bfor (?!me\b|my\b|everything|(?:new|side|personal) projects|indent|(?:test|lint|format|script|debugg|edit)
    |(?:python|javascript|typescript|go|rust|java|ruby|shell|code|commit|variable|string)s?\b)
    |\bi (?:always|never|usually|only|use|write)\b.{0,40}\b(?:the|staging|production|prod)\b|\b(?:staging|tenant)\b
    |\b(?:prefer|like) (?:to \w+|\w+ing) the [\w-]+ (?:tests?|service|app|api|database|jobs?|module)\b"""
)
_RULES = (
    (_SNIPPET, MemoryType.SNIPPET),
    (_IDENTITY, MemoryType.IDENTITY),
    (_PREFERENCE, MemoryType.PREFERENCE),
    (_PROCEDURE, MemoryType.PROCEDURE),
    (_DECISION, MemoryType.DECISION),
    (_CONVENTION, MemoryType.CONVENTION),
    (_ENTITY, MemoryType.ENTITY),
    (_PROJECT, MemoryType.PROJECT),
)


def infer_type(text: str) -> MemoryType:
    opening = _opening(text)
    found = next((kind for pattern, kind in _RULES if pattern.search(opening)), None)
    if found:
        return found
    is_event = _WHEN.search(opening) and _HAPPENED.search(opening) and not _STILL_HOLDS.search(opening)
    return MemoryType.EPISODE if is_event else MemoryType.FACT


def is_about_user(text: str, kind: MemoryType | None = None) -> bool:
    """True only when the statement would hold in any project, since it is then shown in all of them.

    A writer who gives the type `identity` or `preference` has said whom it is about, however it is worded.
    """
    opening = _opening(text)
    if _ABOUT_THE_WORK.search(opening):
        return False
    if _EVERYWHERE.search(opening) and _PERSONAL.search(opening):
        return True
    if kind == MemoryType.IDENTITY or _IDENTITY.search(opening):
        return True
    return bool(kind == MemoryType.PREFERENCE or _PREFERENCE.search(opening)) and not _MAY_BE_LOCAL.search(opening)


def is_about_speaker(text: str) -> bool:
    """Say whether a statement about the user is in their own, first-person words."""
    return is_about_user(text) and bool(_PERSONAL.search(_opening(text)))


def names_one_project(text: str) -> bool:
    return bool(_ONE_PROJECT.search(_opening(text)))


def _opening(text: str) -> str:
    """A quoted sentence is an example or somebody else's, and says nothing of the writer."""
    return QUOTATION.sub("something", text.lstrip()[:_JUDGED_LENGTH].replace("’", "'"))
