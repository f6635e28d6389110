"""Adds references, and marks what the first release imported from documents as such."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from django.db import migrations, models

# A copy of the rule in `memory.history.references` as it stood, since a migration must not change with it.
DOCUMENT_FORMATS = {"Repository", "Markdown", "Decision record", "Manifest"}


def is_document_import(extractor: str, source: str) -> bool:
    formats = set(extractor.split(", "))
    is_prose = source.lower().endswith((".md", ".mdc", ".mdx", ".markdown", ".txt"))
    is_prose = is_prose and formats.isdisjoint({"Claude Code memory", "basic-memory"})
    return bool(source and formats & DOCUMENT_FORMATS) and (formats <= DOCUMENT_FORMATS or is_prose)


def mark_references(apps: Any, schema_editor: Any) -> None:
    """Change only the projection. The revisions stay as they are, and say the same to `reference_of`."""
    memories, provenance, anchors, outdated = (
        apps.get_model("memory", name)._default_manager.using(schema_editor.connection.alias)
        for name in ("Memory", "Provenance", "Anchor", "Outdated")
    )
    extractors = provenance.order_by().values_list("extractor", flat=True).distinct()
    of_documents = provenance.filter(extractor__in=[each for each in extractors if is_document_import(each, ".md")])
    entries = provenance.filter(memory_id__in=of_documents.values("memory_id")).order_by("memory_id", "id")
    rows = defaultdict(list)
    for row, group in groupby(entries.values_list("memory_id", "extractor", "source"), key=lambda entry: entry[0]):
        (extractor, source), *later = (entry[1:] for entry in group)
        others = [each for each in later if each[0] not in ("edit", "review") and not is_document_import(*each)]
        if is_document_import(extractor, source) and not others:
            rows[source, extractor == "Repository"].append(row)
    for (path, in_checkout), found in rows.items():
        for start in range(0, len(found), 500):
            memories.filter(row__in=found[start : start + 500]).update(path=path, in_checkout=in_checkout)
    # A passage answers to its file, not to the code that it names.
    for table in (anchors, outdated):
        table.filter(memory__path__gt="").delete()
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0003_plain_model_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="FollowedPath",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope_uid", models.CharField(max_length=12)),
                ("repository", models.TextField(blank=True, help_text="Its marks, one a line. Empty outside git.")),
                (
                    "root",
                    models.TextField(help_text="The top of the checkout in which it was imported, or a plain folder."),
                ),
                ("target", models.TextField(blank=True, help_text="From the root. Empty for all of it.")),
                (
                    "tracked_only",
                    models.BooleanField(default=False, help_text="It was another machine's choice, not this user's."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope_uid", models.CharField(max_length=12)),
                ("repository", models.TextField(blank=True, help_text="Its marks, one a line. Empty outside git.")),
                ("root", models.TextField()),
                ("branch", models.TextField(blank=True, help_text="Empty when detached, and outside git.")),
                ("is_trunk", models.BooleanField(default=False)),
                (
                    "is_current",
                    models.BooleanField(default=True, help_text="Its folder was on this branch when last seen."),
                ),
                ("seen_at", models.DateTimeField()),
                ("token", models.CharField(help_text="New with each change of `files`, for caches.", max_length=12)),
                (
                    "version",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Of the strand, when the two were last compared."
                    ),
                ),
                ("files", models.JSONField(default=dict, help_text="A `ScannedFile` for each path.")),
                (
                    "watched",
                    models.JSONField(
                        default=dict, help_text="The stamp of each path whose change calls for a new scan."
                    ),
                ),
                ("skipped", models.JSONField(default=dict, help_text="The reason, for each file that was left out.")),
            ],
        ),
        migrations.RemoveIndex(
            model_name="memory",
            name="memory_by_scope",
        ),
        migrations.AddField(
            model_name="memory",
            name="in_checkout",
            field=models.BooleanField(db_default=False, help_text="Its file is in a git repository."),
        ),
        migrations.AddField(
            model_name="memory",
            name="path",
            field=models.TextField(blank=True, db_default="", help_text="For a reference, its file. Empty for a note."),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["scope", "status", "type", "path"], name="memory_by_scope"),
        ),
        migrations.AddConstraint(
            model_name="scan",
            constraint=models.UniqueConstraint(fields=("scope_uid", "root", "branch"), name="one_scan_a_branch"),
        ),
        migrations.RunPython(mark_references, migrations.RunPython.noop, hints={"model_name": "memory"}),
    ]
