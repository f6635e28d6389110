from datetime import timedelta
from typing import Any

from django.db import migrations, models

LONGEST_PAUSE = timedelta(seconds=30)


def group_earlier_imports(apps: Any, schema_editor: Any) -> None:
    """Nothing recorded where an import ended, so one member's batches that follow closely count as one."""
    commits = apps.get_model("memory", "Commit").objects.using(schema_editor.connection.alias)
    latest: dict[tuple[str, str], Any] = {}
    for batch in list(commits.filter(action="ingest").order_by("version")):
        earlier = latest.get((batch.member, batch.actor))
        batch.part_of = earlier.part_of if earlier and batch.at - earlier.at <= LONGEST_PAUSE else batch.version
        batch.save(update_fields=["part_of"])
        latest[batch.member, batch.actor] = batch
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("memory", "0008_replies_and_stopped_files")]

    operations = [
        migrations.AddField(
            model_name="commit",
            name="part_of",
            field=models.PositiveBigIntegerField(help_text="The first version of its import, if any.", null=True),
        ),
        migrations.AddIndex(
            model_name="commit",
            index=models.Index(
                condition=models.Q(("part_of__isnull", False)), fields=["part_of", "version"], name="commit_by_import"
            ),
        ),
        migrations.RunPython(group_earlier_imports, migrations.RunPython.noop, hints={"model_name": "commit"}),
    ]
