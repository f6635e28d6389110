"""Renames two models. Their tables keep their names, so the database does not change."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("strands", "0002_burials_and_departures")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Burial", "PurgedScope"),
                migrations.AlterModelTable("purgedscope", "strands_burial"),
                migrations.RenameModel("Departure", "LeftChannel"),
                migrations.AlterModelTable("leftchannel", "strands_departure"),
            ]
        )
    ]
