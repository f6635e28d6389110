from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0007_work"),
    ]

    operations = [
        migrations.CreateModel(
            name="SentReply",
            fields=[
                ("id", models.CharField(max_length=12, primary_key=True, serialize=False)),
                ("at", models.DateTimeField(db_index=True)),
                ("agent", models.CharField(max_length=64)),
                ("by_hook", models.BooleanField(help_text="Otherwise the agent called memory_context.")),
                (
                    "conversation",
                    models.CharField(blank=True, help_text="A hash of the agent's own id for it.", max_length=12),
                ),
                (
                    "scope_uid",
                    models.CharField(blank=True, help_text="Empty for a project with no scope yet.", max_length=12),
                ),
                ("scope_name", models.TextField(help_text="As it was then.")),
                (
                    "occasion",
                    models.CharField(
                        choices=[
                            ("briefing", "Briefing"),
                            ("prompt", "Prompt"),
                            ("file", "File"),
                            ("command", "Command"),
                            ("error", "Error"),
                        ],
                        help_text="What `subject` is.",
                        max_length=10,
                    ),
                ),
                (
                    "subject",
                    models.TextField(blank=True, help_text="The prompt, files, command or error that it answered."),
                ),
                (
                    "withheld",
                    models.CharField(
                        blank=True,
                        choices=[("no-capture", "No Capture"), ("private", "Private"), ("purge", "Purge")],
                        help_text="Why it has no subject.",
                        max_length=10,
                    ),
                ),
                ("offers", models.JSONField(help_text="For each memory in it, by id: its `occasion` and its `cues`.")),
                ("tokens", models.PositiveIntegerField()),
                ("is_cut", models.BooleanField(help_text="The agent got more than `text` has room for.")),
                ("text", models.TextField()),
            ],
            options={
                "verbose_name_plural": "sent replies",
            },
        ),
        migrations.AddField(
            model_name="followedpath",
            name="is_stopped",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="The target is a file to leave out, whatever else is followed.",
            ),
        ),
        migrations.CreateModel(
            name="NotUseful",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reply_id", models.CharField(max_length=12)),
                ("memory_id", models.CharField(db_index=True, max_length=12)),
                ("scope_uid", models.CharField(help_text="Where it holds. `global` is everywhere.", max_length=12)),
                (
                    "occasion",
                    models.CharField(
                        choices=[
                            ("briefing", "Briefing"),
                            ("prompt", "Prompt"),
                            ("file", "File"),
                            ("command", "Command"),
                            ("error", "Error"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "cues",
                    models.JSONField(
                        help_text="Hashes of what brought the memory. Null if that was private.", null=True
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
            options={
                "verbose_name_plural": "not useful",
                "constraints": [models.UniqueConstraint(fields=("reply_id", "memory_id"), name="one_verdict_an_offer")],
            },
        ),
    ]
