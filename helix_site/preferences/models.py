"""Defines the table of changed settings."""

from django.db import models


class Setting(models.Model):
    """Stores a value that the owner has changed from its default."""

    name = models.CharField(max_length=80, primary_key=True)
    value = models.JSONField()

    def __str__(self) -> str:
        return self.name
