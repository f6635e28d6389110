"""Defines what is kept of agents' work. It is never versioned, exported, synced or shared with a team."""

from django.db import models

from memory.core.vocabulary import Status


class WorkEntry(models.Model):
    """A hand-off, or a lesson that only one conversation has had."""

    class Kind(models.TextChoices):
        HAND_OFF = "hand-off"
        LESSON = "lesson"

    row = models.BigAutoField(primary_key=True)
    id = models.CharField(max_length=12, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    # No foreign key: in a team's home the scopes are in another database.
    scope_uid = models.CharField(max_length=12, db_index=True)
    content = models.TextField()
    terms = models.TextField(help_text="Its search terms, with a space on either side of each.")
    details = models.JSONField(help_text="What a hand-off was written from, or a lesson's error and steps.")
    status = models.CharField(max_length=12, default=Status.ACTIVE.value)
    agent = models.CharField(max_length=64)
    conversation = models.CharField(max_length=12, help_text="A hash of the agent's own id for it.")
    checkout = models.TextField()
    branch = models.TextField(blank=True)
    after_memory = models.BigIntegerField(help_text="The newest memory's row when it was written, to list it by.")
    said_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    expires_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "work entries"

    def __str__(self) -> str:
        return self.id


class Conversation(models.Model):
    """How far a conversation's transcript has been read, so that nothing is learned twice. It holds no text."""

    id = models.CharField(max_length=12, primary_key=True)
    position = models.BigIntegerField(help_text="In bytes, or in steps if the transcript is one JSON document.")
    is_private = models.BooleanField(help_text="The user asked for none of it to be kept.")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.id
