"""Renames two models. Their tables keep their names, so the database does not change."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0002_learning")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Doubt", "ConflictReason"),
                migrations.AlterModelTable("conflictreason", "memory_doubt"),
                migrations.AlterField(
                    "conflictreason",
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="conflict_reasons", to="memory.memory"
                    ),
                ),
                migrations.RenameModel("Pulse", "WriteCounter"),
                migrations.AlterModelTable("writecounter", "memory_pulse"),
            ]
        )
    ]
