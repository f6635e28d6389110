"""Defines the tables of a team strand. In a personal one they stay empty."""

from django.db import models


class Member(models.Model):
    device = models.CharField(max_length=12, primary_key=True)
    name = models.CharField(max_length=200, unique=True)
    is_removed = models.BooleanField(default=False, db_default=False, help_text="The log still needs their name.")

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    """Records this home's place in the team, in one row of the home's own file."""

    database_url = models.TextField(help_text="So that a daemon that an agent starts finds the database too.")
    device = models.CharField(max_length=12)
    seen_version = models.PositiveBigIntegerField(null=True, help_text="The last whose purges and renames it followed.")

    def __str__(self) -> str:
        return self.device


class WriteCounter(models.Model):
    """Counts the team's writes, in one row. See `memory.db.write_counter`."""

    writes = models.BigIntegerField(default=0)
    schema = models.PositiveIntegerField(default=0, help_text="How many migrations are applied.")
    index_epoch = models.CharField(max_length=12, blank=True, help_text="New each time that an index starts over.")

    class Meta:
        db_table = "memory_pulse"  # An earlier release's daemon reads it to learn that it must stop.

    def __str__(self) -> str:
        return str(self.writes)


class IndexChange(models.Model):
    """Records when a row's index entry last changed, so that each daemon reads only those that it lacks."""

    row = models.BigAutoField(primary_key=True)
    write = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return str(self.row)
