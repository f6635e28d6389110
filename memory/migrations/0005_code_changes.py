from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.models import F, OuterRef, Subquery


def describe_old_anchors(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    memory = apps.get_model("memory", "Memory").objects.using(alias).filter(row=OuterRef("memory_id"))
    origins = apps.get_model("memory", "Provenance").objects.using(alias).filter(memory_id=OuterRef("memory_id"))
    apps.get_model("memory", "Anchor").objects.using(alias).update(
        scope_uid=Subquery(memory.values("scope__uid")),
        said_at=Subquery(origins.order_by("-said_at").values("said_at")[:1]),
        said_path=F("path"),
        said_commit=F("commit"),
    )
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0004_references"),
    ]

    operations = [
        migrations.CreateModel(
            name="SaidInCheckout",
            fields=[
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="memory.memory",
                    ),
                ),
                ("scope_uid", models.CharField(max_length=12)),
                ("said_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="anchor",
            name="digest",
            field=models.CharField(
                blank=True, db_default="", help_text="Of the file or the definition then.", max_length=16
            ),
        ),
        migrations.AddField(
            model_name="anchor",
            name="is_by_date",
            field=models.BooleanField(
                db_default=False, help_text="Its commit was chosen by date, not seen checked out."
            ),
        ),
        migrations.AddField(
            model_name="anchor",
            name="said_at",
            field=models.DateTimeField(
                help_text="The memory's latest provenance then. Null until it is renewed.", null=True
            ),
        ),
        migrations.AddField(
            model_name="anchor",
            name="said_commit",
            field=models.CharField(blank=True, db_default="", max_length=64),
        ),
        migrations.AddField(
            model_name="anchor",
            name="said_path",
            field=models.TextField(db_default=""),
        ),
        migrations.AddField(
            model_name="anchor",
            name="scope_uid",
            field=models.CharField(db_default="", help_text="The project whose code it is.", max_length=12),
        ),
        migrations.AddField(
            model_name="checkout",
            name="anchored_until",
            field=models.DateTimeField(help_text="The date of the trunk's last commit at that time.", null=True),
        ),
        migrations.AddField(
            model_name="checkout",
            name="anchored_version",
            field=models.PositiveBigIntegerField(db_default=0, help_text="Memories are anchored up to this one."),
        ),
        migrations.CreateModel(
            name="CodeChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "member",
                    models.CharField(blank=True, help_text="In a team strand, whose code it was.", max_length=12),
                ),
                (
                    "changed",
                    models.TextField(blank=True, help_text="What has changed since it was said, and in which commit."),
                ),
                ("renamed", models.TextField(blank=True, help_text="Where the files that it names are now.")),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="code_changes",
                        to="memory.memory",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("memory", "member"), name="one_code_change_a_member")],
            },
        ),
        migrations.RunPython(describe_old_anchors, migrations.RunPython.noop, hints={"model_name": "anchor"}),
    ]
