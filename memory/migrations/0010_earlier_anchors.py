import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0009_imports_as_one"),
    ]

    operations = [
        migrations.CreateModel(
            name="EarlierAnchors",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        help_text="A hash of the memory's text, scope and latest saying then.", max_length=64
                    ),
                ),
                ("rows", models.JSONField(help_text="By model.")),
                ("at", models.DateTimeField(db_index=True)),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="memory.memory"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "earlier anchors",
            },
        ),
    ]
