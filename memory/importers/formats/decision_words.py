"""Holds the words of decision records, in English and the languages that they are most often translated into."""

import re
from enum import StrEnum

from memory.core.patterns import lazy_pattern


class Section(StrEnum):
    STATUS = "Status"
    DATE = "Date"
    DECISION = "Decision"
    CONTEXT = "Context"
    REASONS = "Reasons"
    OPTIONS = "Options considered"
    CONSEQUENCES = "Consequences"


# Where a record has several headings of one kind, the one that comes first here is used.
_NAMES = {
    Section.STATUS: "status|estado|estatus|statut|état|stato|situação|stav|tila|durum|статус|состояние"
    "|状态|狀態|ステータス|状態|상태|trạng thái",
    Section.DATE: "date|fecha|data|datum|dato|tarih|дата|日期|日付|決定日|날짜|ngày",
    Section.DECISION: "decision outcome|decision|decisions|the decision|decisión|decisión tomada"
    "|resultado de la decisión|decisão|decisão tomada|resultado da decisão|décision|décision prise|decisione|decisió"
    "|entscheidung|beschluss|besluit|beslissing|beslut|beslutning|päätös|decyzja|rozhodnutí|karar|keputusan"
    "|решение|принятое решение|рішення"
    "|决策|决定|决策结果|決策|決定|決定事項|決定内容|意思決定|결정|결정 사항|quyết định",
    Section.CONTEXT: "context and problem statement|context|problem|background|problem statement|motivation|contexto"
    "|contexto y problema|contexto e problema|problema|contexte|contexte et problématique|contesto|kontext"
    "|kontext und problemstellung|hintergrund|achtergrond|bakgrund|bakgrunn|tausta|kontekst|bağlam|konteks|контекст"
    "|проблема|背景|上下文|コンテキスト|コンテクスト|文脈|状況|배경|맥락|컨텍스트|bối cảnh",
    Section.REASONS: "rationale|decision drivers|justification|reasons|justificación|motivos|justificativa|motivazione"
    "|begründung|motivatie|uzasadnienie|обоснование|理由|根拠|근거|이유",
    Section.OPTIONS: "considered options|alternatives considered|alternatives|options considered|options"
    "|rejected alternatives|alternativas consideradas|opciones consideradas|opções consideradas|alternativas"
    "|options envisagées|alternatives envisagées|alternative|alternativen|betrachtete alternativen|alternatieven"
    "|альтернативы|备选方案|替代方案|検討した選択肢|選択肢|代替案|대안",
    Section.CONSEQUENCES: "consequences|positive consequences|consecuencias|consequências|conséquences|conseguenze"
    "|conseqüències|konsequenzen|auswirkungen|folgen|gevolgen|consequenties|konsekvenser|seuraukset|konsekwencje"
    "|důsledky|sonuçlar|konsekuensi|последствия|наслідки|后果|後果|影响|影響|結果|结果|결과|hệ quả",
}
_PLAIN_LETTERS = str.maketrans("áàâãäéèêëíìîïóòôõöúùûüç", "aaaaaeeeeiiiiooooouuuuc")
_RANKED = {
    name.translate(_PLAIN_LETTERS): (section, rank)
    for section, names in _NAMES.items()
    for rank, name in enumerate(names.split("|"))
}
_DECORATION = lazy_pattern(r"^[\W\d_]++|(?<![\W_])[\W_]++$")

NOT_TAKEN = lazy_pattern(
    r"\{|propos(ed|al|[ée]|t[oa])|draft|rejected|withdrawn|declined|propuest|borrador|rechazad|rascunho"
    r"|not (yet )?(accepted|approved|adopted|decided)|abandoned|cancell?ed|deferred|postponed|on hold|(in|under) review"
    r"|rejeitad|rejet[ée]|brouillon|bozza|rifiutat|respint|vorgeschlagen|vorschlag|entwurf|abgelehnt|verworfen"
    r"|voorgesteld|afgewezen|föreslag|avvis|proponowan|odrzucon|önerildi|reddedildi"
    r"|предлож|черновик|отклон|запропон|відхил"
    r"|提议|提議|提案|草案|草稿|已?拒绝|已?拒絕|却下|下書き|제안|초안|거부|거절|đề xuất|từ chối",
    re.IGNORECASE,
)
TAKEN = lazy_pattern(
    r"(?<!not )(?<!not yet )accept|(?<!not )implemented|(?<!not )(?<!not yet )approved"
    r"|acept|aceit|accett|aprobad|aprovad|akzeptiert|angenommen"
    r"|принят|已接受|已采纳|承認済|採用|승인됨|채택",
    re.IGNORECASE,
)
CLOSED = lazy_pattern(
    r"super[sc]eded|replaced|deprecated|obsol[eè]t|reemplazad|sustituid|superad|deprecad|depreciad|substitu[ií]d"
    r"|descontinuad|remplac[ée]|d[ée]pr[ée]ci[ée]|sostituit|deprecat|superat|ersetzt(?! \W*(adr|\d))|abgelöst|veraltet"
    r"|überholt|vervangen|verouderd|ersatt|erstattet|zastąpion|przestarzał|замен[её]н|устарел|замінен|застаріл"
    r"|已?(废弃|廢棄|弃用|棄用|取代|替代)|已?被.{0,60}(取代|替代)|廃止|非推奨|置き?換|폐기|대체",
    re.IGNORECASE,
)
SUPERSEDED_BY = (
    r"super[sc]eded[ _-]by|replaced by|(?:reemplazad|sustituid|superad|substitu[ií]d)[oa] (?:por|pel[oa])"
    r"|remplacée? par|sostituit[oa] da\w*|(?:ersetzt|abgelöst) durch|vervangen door|ersatt av"
    r"|zastąpion[ay] przez|замен[её]н[оа]?"
)
SUPERSEDES = r"super[sc]edes|replaces|reemplaza|sustituye|substitui|remplace|sostituisce|ersetzt|vervangt|заменяет"


def section_of(heading: str) -> Section | None:
    return ranked_section_of(heading)[0]


def ranked_section_of(heading: str) -> tuple[Section | None, int]:
    """Recognise a heading whatever its number, emoji and accents, and one given in two languages."""
    spelled = heading[:100].lower().translate(_PLAIN_LETTERS)
    names = (_DECORATION.sub("", name) for name in re.split(r"[/(（]", spelled, maxsplit=1))
    return next((_RANKED[name] for name in names if name in _RANKED), (None, 0))
