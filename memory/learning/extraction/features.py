"""What the gate sees of a sentence besides its embedding: its words, how it opens, and a few kinds of cue."""

import re
import unicodedata

JUDGED_LENGTH = 500
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+(?:'[a-z]+)?|[:!]")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|s)$")
# Each cue pools words that are too rare in the training sentences to earn a weight alone.
_CUES = {
    name: re.compile(pattern)
    for name, pattern in {
        "standing": r"\b(?:always|never|every|each|whenever|ever|by default|in general|as a rule|everywhere|anywhere"
        r"|immer|nie|niemals|jede\w?|siempre|nunca|cada|toujours|jamais|sempre|всегда|никогда|кажд\w+)\b"
        r"|总是|一律|统一|所有|每|永远|必ず|常に|すべて|항상",
        "henceforth": r"\b(?:from now on|going forward|from here on|in (?:the )?future|ab sofort|ab jetzt|a partir de"
        r"|désormais|отныне)\b|以后|今后|今後",
        "duty": r"\b(?:must|ha(?:s|ve) to|requires?|required|mandatory|forbidden|banned|allowed|policy|convention|rule"
        r"|muss|müssen|dürfen|deben?|doit|должн?\w+|нельзя)\b|必须|禁止|不要|不能|いけません|こと。?$",
        "choice": r"\b(?:decided|decision|chose|chosen|picked|opted|settled|agreed|adopted|(?:went|going|sticking) with"
        r"|entschieden|decidi\w+|elegimos|choisi|решили|выбрали)\b|决定|选择|採用|決め|ことにし",
        "change": r"\b(?:no longer|any ?more|(?:moved|switched|migrated|changed|renamed) .{0,40}\b(?:to|from)|these days"
        r"|deprecated|retired|replaced|nicht mehr|ya no|больше не)\b|不再|改用|移行",
        "contrast": r"\b(?:instead of|rather than|over)\b|, (?:not|never) ",
        "reason": r"\b(?:because|since|so that|otherwise|unless|due to|weil|porque|parce|потому)\b|因为|ため|ので",
        "usage": r"\b(?:uses|we use|runs? on|lives? in|stored|hosted|written in|built|backed|handled|managed|owns|owned"
        r"|verwenden|nutzen|usamos|utilisons|использу\w+)\b|使用|使って|使い",
        "team": r"\b(?:we|our|wir|unser\w*|nuestr\w+|nous|мы|наш\w*)\b|我们",
        "taste": r"\b(?:prefers?|preference|favou?rite|dislikes?|bevorzuge|prefiero|préfère|предпочитаю)\b|喜欢|好き|好み",
        "moment": r"\b(?:right now|for now|at the moment|today|tonight|tomorrow|this (?:time|morning|afternoon|once)|just"
        r"|again|still|yet|temporarily|quick(?:ly)?|a (?:sec|second|minute|moment|bit)|gerade|heute|hoy|сейчас|сегодня)\b"
        r"|正在|一下|今天|今日|ちょっと",
        "doubt": r"\b(?:maybe|perhaps|might|could|probably|not sure|wonder\w*|guess|seems?|looks like|suspect|what if"
        r"|vielleicht|quizás?|tal vez|может)\b|可能|也许|かも",
        "pointing": r"\b(?:this|that|these|those)\b(?! (?:repo|project|codebase|team))|\bline \d|\b(?:above|below)\b",
        "narration": r"^(?:now |next |first,? )?(?:let me|i'll|i will|i'm going to|i've \w+ed|i \w+ed|(?:i'm )?\w+ing)\b",
        "request": r"^(?:please |pls |now |let's )?(?:add|fix|write|create|make|run|show|check|update|remove|delete|rename"
        r"|refactor|change|move|open|try|look|find|explain|give|tell|help|implement|generate|revert|bump|review"
        r"|investigate|rewrite|convert|print|read|(?:can|could) you)\b",
        "asking": r"^(?:what|why|how|where|which|who|is|are|does|did|do (?:we|you|i)|can|should|any)\b",
        "courtesy": r"\b(?:thanks?|thx|ok|okay|great|nice|cool|awesome|perfect|sorry|lol|haha|danke|gracias|merci|спасибо)\b"
        r"|谢谢|好的|ありがとう|了解",
    }.items()
}


def features_of(sentence: str) -> set[str]:
    sentence = unicodedata.normalize("NFKC", sentence[:JUDGED_LENGTH]).replace("’", "'")
    text = sentence.lower()
    words = ["0" if word[0].isdigit() else word for word in _TOKEN.findall(text)]
    if not words:
        return set()
    features = {f"word:{word}" for word in words}
    features |= {f"pair:{left} {right}" for left, right in zip(["^", *words], [*words, "$"], strict=True)}
    features |= {f"cue:{name}" for name, pattern in _CUES.items() if pattern.search(text)}
    features |= {f"suffix:{i}{suffix[0]}" for i, word in enumerate(words[:4]) if (suffix := _SUFFIX.search(word))}
    features.add(f"shape:length {min(len(words).bit_length(), 5)}")
    if re.search(r"[a-z,] [A-Z](?![ '])", sentence):
        features.add("shape:name")
    if not text.isascii() and any(letter.isalpha() and not letter.isascii() for letter in text):
        features.add("shape:foreign")
    return features
