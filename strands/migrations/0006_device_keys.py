from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("strands", "0005_channel_error"),
    ]

    operations = [
        migrations.CreateModel(
            name="DeviceKey",
            fields=[
                ("device", models.CharField(max_length=12, primary_key=True, serialize=False)),
                ("key", models.CharField(max_length=70)),
            ],
        ),
    ]
