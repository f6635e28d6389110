from datetime import UTC, datetime

import pytest

from memory.importers import Link, Skipped, open_source
from tests.memory.importers.conftest import facts, write

CONTENT = "Use Redis: Queue jobs in `redis`.\nContext: Jobs get lost."
LAYOUTS = {
    "0003-queue.rst": ".. _ADR-3:\n\n3. Use Redis\n############\n\nStatus\n******\n\n**{}** 2025-03-14\n\n"
    "Context\n*******\n\nJobs get :term:`lost`.\n\nDecision\n********\nQueue jobs in ``redis``.\n",
    "fields.rst": "=========\nUse Redis\n=========\n\n:Status: {}\n:Date: 2025-03-14\n\n"
    "Context\n-------\nJobs get lost.\n\nDecisions\n---------\nQueue jobs in ``redis``.\n",
    "0003-queue.adoc": "= ADR 3: Use Redis\n:toc:\n:status: {}\n:date: 2025-03-14\n\n"
    "== Context\n\nJobs get lost.\n\n== Decision\n\nQueue jobs in `+redis+`.\n",
    "0003-terms.adoc": "=== 3. Use Redis\n\nDate: 2025-03-14\n\nStatus::\n\n{}\n\n"
    "Context::\n\nJobs get lost.\n\nDecision::\n\nQueue jobs in `redis`.\n",
    "0003-labels.md": "# Use Redis\n\n**Status:** {}\n**Date:** 2025-03-14\n\n"
    "**Context:** Jobs get lost.\n\n**Decision**\n\nQueue jobs in `redis`.\n",
    "0003-proposal.md": "# Use Redis\n\nDate: 2025-03-14\n\n## Status\n\n{}\n\n## Terms\n\nNone.\n\n"
    "## Context\n\nJobs get lost.\n\n## Proposal\n\nQueue jobs in `redis`.\n",
}
# The headings for status, context and decision, and then the words for accepted, rejected and superseded.
LANGUAGES = [
    "Estado|Contexto|Decisión|Aceptada|Rechazada|Reemplazada",
    "ESTADO|1. Contexto|✅ Decision|Aceptado|❌ Propuesto|Obsoleto",
    "Status|Contexto|Decisão|Aceito|Rejeitado|Substituído",
    "Statut|Contexte|Décision|Acceptée|Rejetée|Remplacée",
    "Status|Kontext|Entscheidung|Akzeptiert|Abgelehnt|Veraltet",
    "Stato|Contesto|Decisione|Accettata|Bozza|Sostituita",
    "Status|Context|Besluit|Geaccepteerd|Afgewezen|Vervangen",
    "Статус|Контекст|Решение|Принято|Отклонено|Заменено",
    "状态|背景|决策|已接受|已拒绝|已废弃",
    "ステータス|コンテキスト|決定 (Decision)|承認済み|却下|廃止",
    "상태|배경|결정|승인됨|제안됨|폐기됨",
]


def record(status_heading, context_heading, decision_heading, status):
    return (
        f"# Use Redis\n\n## {status_heading}\n\n{status}\n\n## {context_heading}\n\nJobs get lost.\n\n"
        f"## {decision_heading}\n\nQueue jobs in `redis`.\n"
    )


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_record_reads_alike_in_each_markup(repo, name):
    for status, expected in {"Accepted": [False], "Superseded": [True], "Rejected": []}.items():
        write(repo, {f"docs/decisions/{name}": LAYOUTS[name].format(status)})
        assert [fact.superseded for fact in facts(repo)] == expected
        for fact in facts(repo):
            assert (fact.content, fact.heading, fact.type) == (CONTENT, "Use Redis", "decision")
            assert fact.said_at == datetime(2025, 3, 14, tzinfo=UTC)


@pytest.mark.parametrize("words", LANGUAGES)
def test_a_record_reads_alike_in_each_language(repo, words):
    *headings, accepted, rejected, superseded = words.split("|")
    statuses = {"a.md": accepted, "b.md": rejected, "c.md": superseded}
    write(repo, {f"docs/adr/{name}": record(*headings, status) for name, status in statuses.items()})
    assert [(fact.content, fact.superseded) for fact in facts(repo)] == [(CONTENT, False), (CONTENT, True)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Reemplazada por el ADR-0002", "Aceptada"),
        ("Akzeptiert", "Ersetzt ADR-1"),
        ("Ersetzt durch [Kafka](0002-b.md)", "Akzeptiert"),
        ("Superseded by :doc:`0002-b`", "Accepted"),
    ],
)
def test_succession_is_followed_in_other_languages(repo, old, new):
    headings = ("Estado", "Contexto", "Decisión")
    write(repo, {"adr/0001-a.md": record(*headings, old), "adr/0002-b.md": record(*headings, new)})
    first, second, link = open_source(repo)
    assert (link, second.superseded) == (Link(second.key, first.key, "supersedes"), False)


def test_a_filed_record_in_an_unknown_language_is_kept_whole(repo):
    write(repo, {"adr/0001-a.md": record("Hali", "Muktadha", "Uamuzi", "Imekubaliwa"), "adr/README.md": "An index"})
    fact, skipped = open_source(repo)
    assert fact.content == "Use Redis: Hali: Imekubaliwa\nMuktadha: Jobs get lost.\nUamuzi: Queue jobs in `redis`."
    assert (fact.type, type(skipped), skipped.where) == ("decision", Skipped, "adr/README.md")


def test_a_design_document_with_a_section_of_decisions_is_no_record(repo):
    write(repo, {"design.md": "## Context\n\nOne.\n\n## Decisions\n\nTwo.\n\n## Plan\n\nThree."})
    assert [fact.content for fact in facts(repo)] == ["Context: One.", "Decisions: Two.", "Plan: Three."]


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("## Status\n\nNot accepted", []),
        ("Status: On hold", []),
        ("## Status\n\nAccepted\n\nSuperseded by: N/A\n\nDeprecated APIs are removed in v3.", [False]),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated", [False]),
        ("## Status\n\n- [ ] Accepted\n- [x] Rejected", []),
        ("## Status\n\n- 2023-01-02 Proposed\n- 2023-02-02 Implemented", [False]),
        ("Status: Accepted\n\n| Option | Status |\n|---|---|\n| Kafka | Rejected |", [False]),
        ("## Status\n\n~~Accepted~~ Deprecated", [True]),
        ("## Status\n\n~~Proposed~~ Accepted", [False]),
        ("## Status\n\n- 2023-01-02 Accepted\n- 2024-02-02 Deprecated", [True]),
        ("Status: Accepted → Superseded", [True]),
        ("| Status | Date |\n|---|---|\n| Rejected | 2024-02-02 |", []),
        ("| Date | Status |\n|---|---|\n| 2024-01-01 | Proposed |\n| 2024-02-02 | Accepted |", [False]),
        ("| Status | Rejected |\n|---|---|\n| Date | 2024-02-02 |", []),
        ("![](https://badges.invalid/badge/status-rejected-red)", []),
    ],
)
def test_a_status_is_read_however_it_is_shown(repo, status, expected):
    text = f"# Use Redis\n\n{status}\n\n## Context\n\nJobs get lost.\n\n## Decision\n\nQueue jobs in `redis`.\n"
    write(repo, {"docs/adr/0001-queue.md": text})
    assert [fact.superseded for fact in facts(repo)] == expected
    assert [each for each in open_source(repo) if isinstance(each, Skipped) and each.problem] == []


@pytest.mark.parametrize(("folder", "expected"), [("rejected", []), ("superseded", [True]), ("billing", [False])])
def test_a_folder_can_give_its_records_their_status(repo, folder, expected):
    write(repo, {f"docs/adr/{folder}/0001-queue.md": record("Status", "Context", "Decision", "Accepted")})
    assert [fact.superseded for fact in facts(repo)] == expected
