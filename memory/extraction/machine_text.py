"""Tells lines that a program printed, and lines of code, from lines that a person wrote."""

import re

from memory.core.patterns import lazy_pattern

_JUDGED_LENGTH = 300
_OUTPUT = lazy_pattern(
    r"""\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d | \[?\d\d:\d\d:\d\d | [A-Z][a-z]{2}[ ]+\d+[ ]\d\d:\d\d:\d\d
    | [IWEF]\d{4}[ ]\d | \d+(?:\.\d+){3}[ ]- | \[[ \d]+[/%.]\d*\] | \#\d+[ ] | Step[ ]\d+/\d+
    | [\w.-]+[-_]\d[ ]+\|
    | \[?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|CRITICAL|FAIL(?:ED)?|PASS(?:ED)?|SKIPPED)\b
      (?!:[ ](?i:never|do|always)|[ ](?:is|are|must|should|stays|mode|logs|level)\b|=)
    | \[(?i:trace|debug|info|warn(?:ing)?|error|vite|webpack|nodemon)\] | (?:level|time|ts)= | \d+:\d+[ ]{2}
    | [A-Z]+[ ](?:ERROR|WARNING): | (?i:info|debug|warn|error)[ ]+: | [VDIWE]/\w+
    | (?:added|removed|audited)[ ]\d+[ ]packages
    | (?:[Ee]rror|warning|fatal|panic|hint|remote)(?:\[\w+\]|[ ][A-Z]+\d+)?:
    | npm[ ](?:ERR!|WARN|warn|error|notice) | make(?:\[\d+\])?:[ ] | (?:ba|z)?sh:[ ] | Traceback[ ]\(
    | File[ ]".*",[ ]line[ ]\d | Caused[ ]by: | goroutine[ ]\d | Exception[ ]in[ ]thread
    | thread[ ]'.*'[ ]panicked | During[ ]handling[ ]of | \.{3}[ ]\d+[ ]more | E[ ]{3}
    | (?:Uncaught[ ])?[\w.$]*(?:Error|Exception|Warning)(?::|$)
    | at[ ](?:async[ ]|new[ ])?[\w$.<>/:-]+(?:[ ]?\(|:\d) | [\w./\\-]+\.\w{1,5}(?::\d+:|:\d+$|\(\d+,\d+\)|::\w)
    | (?:GET|POST|PUT|PATCH|DELETE)[ ]/\S*[ ](?:HTTP|\d{3}) | HTTP/\d | diff[ ]--git | index[ ][0-9a-f]+\.\.
    | (?:---|\+\+\+)[ ]\S | @@[ ] | <{7} | >{7} | commit[ ][0-9a-f]{40} | (?:Author|Date):[ ]
    | [0-9a-f]{7,12}[ ](?<![a-f]{7}[ ]) | (?:modified|deleted|new[ ]file|renamed):[ ]{2} | On[ ]branch[ ]\S+$
    | Changes[ ](?:not[ ]staged|to[ ]be) | \(use[ ]"git | [d-][rwx-]{9} | [=_*-]{4}
    | (?:Tests?|Test[ ]Suites|Snapshots|Time|Duration):?[ ]+\d
    | \d+[ ](?:passed|failed|passing|failing|files?[ ]changed)
    | (?:Collecting|Downloading|Compiling)[ ]\S+(?:$|[ ][v(]) | Requirement[ ]already | (?:Get|Hit):\d
    | [✓✔✗✘✖●⎿│├└⠋➜] | .*(?:\S[ ]{3,}\S+.*[ ]{3,}\S|\x1b\[|\d%\|)""",
    re.VERBOSE,
)
_CODE = lazy_pattern(
    r"""(?:\$|>>>)[ ] | (?:def|fn|func|function)[ ]\w+[(<] | class[ ]\w+(?:[(:]|[ ]\{)
    | (?:const|let|var)[ ]\w+[ ]?[=:] | import[ ](?:[\w.]+$|[{*"(]|\w+[ ](?:from|as)[ ])
    | from[ ][\w.]+[ ]import[ ] | \#include | \#! | // | @\w+(?:[.(]|$)
    | (?:if|elif|for|while|with|try|else|except)\b.*[^\w ].*:$ | return[ ]\S+$ | [\w.\[\]]+[ ][+:-]?=[ ]\S+$
    | [\w.]+\(.*\);?$ | (?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER)[ ].*\b(?:FROM|INTO|SET|TABLE|INDEX)\b
    | (?:FROM|WHERE)[ ] | [{}\])] | \[[{"] | "[^"]+":[ ] | </?[a-z][\w-]*(?:[ ][^>]*)?>(?:$|<|.*</)
    | .*(?:[{}]|\);|=>)$ | [+-][ ]{2}|[+-][a-z]""",
    re.VERBOSE,
)
_SENTENCE = lazy_pattern(r"[^a-z\s].*[.?!。]$|.*[:：]$")
_FIRST_PERSON = lazy_pattern(r"\b(?:i|we|our|my|btw|fyi|ich|wir|мы|я)\b|我|私", re.IGNORECASE)
_DIFF_START = lazy_pattern(r"diff --git|@@ |--- a/|\+\+\+ b/")


def is_output(line: str) -> bool:
    return bool(_OUTPUT.match(line.strip()[:_JUDGED_LENGTH]))


def is_code(line: str) -> bool:
    return bool(_CODE.match(line.strip()[:_JUDGED_LENGTH]))


def is_in_own_words(line: str) -> bool:
    """For a line that touches program output: is it a person's remark, or more of the output?"""
    line = line[:_JUDGED_LENGTH].rstrip()
    return bool(_SENTENCE.match(line) or _FIRST_PERSON.search(line))


def starts_diff(line: str) -> bool:
    return bool(_DIFF_START.match(line))
