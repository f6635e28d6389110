from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("strands", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Burial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.CharField(max_length=12)),
                ("scope", models.CharField(max_length=12)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("subject", "scope"), name="one_burial_a_scope")],
            },
        ),
        migrations.CreateModel(
            name="Departure",
            fields=[
                ("uid", models.CharField(max_length=12, primary_key=True, serialize=False)),
                ("sequence", models.PositiveBigIntegerField()),
            ],
        ),
    ]
