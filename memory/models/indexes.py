"""Defines the tables of local search data.

All of it can be rebuilt from the text, and none of it is versioned or synced.
"""

from django.db import models


class IndexState(models.Model):
    """Records, in one row, the index's embedding space, layout and rebuild progress."""

    space = models.CharField(max_length=500, blank=True, help_text="The model that made every stored vector.")
    layout = models.PositiveIntegerField(default=0, help_text="The version of the rules that cut text into terms.")
    rebuilt_through = models.BigIntegerField(null=True, help_text="The last row that a running rebuild has reached.")

    def __str__(self) -> str:
        return self.space

    @classmethod
    def get(cls) -> "IndexState":
        return cls.objects.get_or_create(pk=1)[0]


class IndexEntry(models.Model):
    """Holds what search filters on, packed so that a million rows load into arrays at once."""

    row = models.BigAutoField(primary_key=True)
    facets = models.BinaryField()

    def __str__(self) -> str:
        return str(self.row)


class Vector(models.Model):
    """Holds the vector of one passage of a memory."""

    key = models.BigAutoField(primary_key=True, help_text="The memory's row, then the passage's number in 8 bits.")
    signs = models.BinaryField()
    values = models.BinaryField(help_text="int8, scaled so that the largest is 127.")

    class Meta:
        # Covers the start-up read, which then decrypts an eighth of the pages.
        indexes = [models.Index(fields=["key", "signs"], name="vector_signs")]

    def __str__(self) -> str:
        return str(self.key)


class Unembedded(models.Model):
    """Marks a memory that still needs its vectors."""

    row = models.BigAutoField(primary_key=True)

    def __str__(self) -> str:
        return str(self.row)
