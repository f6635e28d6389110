"""Kinds of wording that hint at what a sentence is for. Training decides how much each counts, and which way.

A cue pools words that are too rare in the training sentences to earn a weight alone.
"""

from memory.extraction.wording import wording

_LASTING = {
    "standing": r"""\b(?:always|never(?! mind)|every|each|whenever|by default|in general|as a rule|everywhere
        |anywhere|throughout|usually|any new|all (?:new|my|our)|immer(?! noch)|nie|niemals|jede\w?|grundsätzlich
        |siempre|nunca|cada|toujours|jamais|sempre|всегда|никогда|кажд\w+)\b|总是|始终|一律|统一|所有|每|永远|必ず
        |常に|いつも|すべて|毎|항상""",
    "henceforth": r"""\b(?:from now on|going forward|from here on|in (?:the )?future|for good|permanently|ab sofort
        |ab jetzt|a partir de|désormais|отныне)\b|以后|今后|今後""",
    "duty": r"""\b(?:must|has to|(?<!we )(?<!i )(?:have to|needs? (?:an?|its|two)|should(?:n't)?)|requires?
        |required|mandatory|forbidden|banned|allowed|may not|policy|convention|rule|standard|muss|müssen|dürfen
        |darf|deben?|tienen? que|hay que|doit|долж\w+|нельзя|обязательно|принято)\b|必须|禁止|不要|不能|需要|约定
        |いけません|必要|こと。?$""",
    "choice": r"""\b(?:decided|decision|chose|chosen|picked|opted|settled|agreed|adopted|rejected|ruled out
        |deliberately|intentional\w*|on purpose|(?:went|going|go|stick\w*|stay\w*) (?:with|on)|we're keeping
        |entschieden|decidi\w+|elegimos|choisi|scelto|решили|выбрали)\b|决定|选择|采用|採用|決め|選び|ことにし""",
    "change": r"""\b(?:no longer|any ?more|(?:moved|switched|migrated|renamed|upgraded) .{0,40}\b(?:to|from)
        |these days|used to|^we\b.{8,80}(?<!right)(?<!for) now|(?:is|are|we) now
        |we(?:'ve)? (?:stopped|dropped|replaced|removed)|deprecated|retired|correction|nicht mehr|umgestiegen|ya no
        |cambiamos|больше не|перешли)\b|不再|改用|迁移|移行""",
    "contrast": r"\b(?:instead of|rather than|over|only)\b|, (?:not|never) ",
    "reason": r"\b(?:because|since|so that|otherwise|unless|due to|weil|porque|parce|потому)\b|, so |因为|ため|ので",
    "usage": r"""\b(?:uses|we use|runs? (?:on|in|at)|lives? (?:in|at|under)|listens|stored|hosted|written in|built
        |backed|handled|managed|owns|owned|maintains|depends|targets|supports?|defaults|limit\w*|capped|expires?
        |called|verwenden|(?:be)?nutzen|zuständig|usamos|usa|utilisons|использу\w+|хран\w+)\b|使用|部署在|存储|负责
        |使って|使い|保存|担当""",
    "team": r"""\b(?:we|our|th(?:is|e) (?:repo|project|codebase|team)|wir|uns\w*|nuestr\w+|nous|мы|наш\w*|у нас)\b
        |我们|项目|チーム""",
    "taste": r"""\b(?:prefers?|preference|favou?rite|dislikes?|fan of|rather
        |i (?:don't )?(?:like|hate|love|use|tend)(?! (?:it[.!,]|that|this|the|how|where))|bevorzuge|ich mag
        |prefiero|me gustan?|préfère|предпочитаю|нрав\w+)\b|喜欢|习惯|好き|好み""",
    "self": r"""\bi(?:'m| am) (?:an?|the|based|new to) (?!bit|little)
        |\bi (?:work|live|lead|manage|maintain|teach)\b|\bmy (?:name|role|time ?zone|pronouns|background|editor
        |shell|\w+ handle|username)\b|call me\b|ich (?:heiße|wohne|arbeite)|me llamo|\bsoy\b|\bvivo\b|зовут|работаю
        |我叫|我是|私は|私の""",
    "passive": r"""\b(?:is|are|gets?) (?:\w+ly )?(?:\w{2,}ed|kept|built|sent|written|run|read|taken|done)\b
        |\bwerden\b|\bse \w+n\b""",
    "setting": r"\b(?:is|are) (?:now |set to )?v?\d|\b(?:enabled|disabled|threshold|interval|version)\b",
    "period": r"\b(?:daily|nightly|weekly|monthly|hourly|(?:a|per) (?:second|minute|day|month)|\w+days)\b",
    "method": r"""^(?:to \w+|when(?:ever)?|before|after|if|for (?:an?|new|all)) .{3,80}[,:]
        |\b(?:how we|the way to|steps|process|snippet|one-liner|template|pattern|workaround)\b""",
    "lesson": r"""\b(?:outage|incident|postmortem|root cause|caused by|turns out|gotcha|watch out|silently|breaks
        |lesson)\b""",
}
_PASSING = {
    "moment": r"""\b(?:right now|for now|(?:at|for) the moment|currently|today|tonight|tomorrow|just|again|still
        |yet|so far|this (?:time|morning|afternoon|once|one|run|task|pr)|temporarily|quick(?:ly)?
        |a (?:sec|moment|bit)|later|lunch|gerade|heute|morgen|eben|noch|mal|kurz|hoy|mañana|estoy|otra vez|acabo
        |сейчас|сегодня|завтра|опять|ещё)\b|正在|一下|今天|明天|刚|还是|今日|明日|ちょっと|まだ|さっき|もう一度""",
    "doubt": r"""\b(?:maybe|perhaps|possibly|might|could|would|probably|not sure|wonder\w*|guess|seems?|looks like
        |suspect|what if|if we|whether|i think|thinking|considering|debating|leaning|undecided|haven't|suppose
        |imagine|hypothetical\w*|some ?day|at some point|(?:don't|can't) (?:know|remember)|vielleicht|quizás?
        |tal vez|может)\b|可能|也许|かも""",
    "pointing": r"""\b(?:this|these|those|that(?= \w+[.,]?$))\b(?! (?:repo|project|codebase|team|is ))|\bline \d
        |\b(?:above|below)\b|\b(?:diese[nr]? (?!projekt)|est[ea] (?!proyecto|repo)|этот|эту)|这[个段里](?!项目)
        |この(?!プロジェクト)""",
    "narration": r"""^(?:now |next,? |first,? )?(?:let me|i'll|i will|i need|i can|i'm (?:going|about) to
        |(?:i've |i have |i )?(?!decided|picked)\w{3,}ed (?:the|an?|it|and)|(?:i'm )?\w{3,}ing)\b""",
    "ongoing": r"\b(?:is|are|am|isn't|i'm|it's|keeps) (?:still |not )?\w{2,}ing\b",
    "outcome": r"""\b(?:pass(?:ed|es|ing)?|fail(?:ed|ing)|finished|succeeded|successfully|green|done|fixed
        |work(?:s|ed|ing)|fine|stuck|broke|crashed|error|looks?|funktioniert|geklappt|funciona|работает|готово)\b
        |了。?$|ました。?$""",
    "defect": r"""\b(?:wrong|missing|undefined|null|empty|broken|typo|bug|flaky|throws|hangs|fails?|complains
        |unused|stale|slow|twice|expected|but)\b""",
    "work at hand": r"""\b(?:the|this|that|these|those|my|your) (?:\w+ ){0,2}(?:function|method|variable|loop|line
        |assertion|test|diff|patch|commit|change|fix|output|result|screenshot|button|dialog|page|file|call)s?\b""",
    "request": r"""^(?:please |pls |now |let's )?(?:add|fix|write|create|make|run|show|check|update|remove|delete
        |rename|refactor|change|move|open|try|look|find|explain|give|tell|help|implement|generate|revert|bump
        |review|replace|set|build|grep|search|scroll|investigate|rewrite|convert|print|read|install|deploy|restart
        |list|take|see|go|(?:can|could) you)\b|\b(?:bitte|por favor|пожалуйста|kannst|puedes)\b|^[请把帮给]|帮我
        |ください|して。?$""",
    "asking": r"""^(?:what|why|how(?! we| to)|where|which|who|is|are|does|did|(?:when )?do(?:es)? (?:we|you|i|the)
        |can|should|would|any idea|warum|por qué|почему)\b|为什么|什么|なぜ""",
    "courtesy": r"""\b(?:thanks?|thx|ok|okay|great|nice|good|cool|awesome|perfect|sorry|lol|haha|ugh|wow|hello
        |morning|danke?|hallo|super|gracias|hola|merci|obrigad.|grazie|спасибо|привет|отлично)\b|谢|好的|你好
        |ありがとう|了解|お願い|감사""",
}
_CUES = {name: wording(pattern) for name, pattern in (_LASTING | _PASSING).items()}


def cues_in(sentence: str) -> list[str]:
    return [name for name, pattern in _CUES.items() if pattern.search(sentence)]
