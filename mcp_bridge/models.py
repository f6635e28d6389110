"""Defines the tables about agents, which are never versioned or synced, and are joined to no memory."""

from django.db import models
from django.utils import timezone


class Limited(models.Model):
    read_only = models.BooleanField(default=False)
    scopes = models.JSONField(null=True, help_text="The uids of the only scopes in reach. Null means all.")

    class Meta:
        abstract = True


class Agent(Limited):
    name = models.CharField(max_length=64, unique=True)
    first_seen = models.DateTimeField(null=True)
    last_seen = models.DateTimeField(null=True)
    last_used = models.DateTimeField(null=True, help_text="When it last called a tool.")
    revoked = models.BooleanField(default=False)
    is_local = models.BooleanField(default=False, db_default=False, help_text="It has come by the shim or a hook.")

    def __str__(self) -> str:
        return self.name


class Token(Limited):
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    label = models.CharField(max_length=200, blank=True)
    default_scope = models.CharField(max_length=120, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"token {self.pk}"


class Receipt(models.Model):
    """Stores the reply to a write, kept for a while in case the caller never got it and asks again."""

    key = models.CharField(max_length=64, primary_key=True)
    reply = models.JSONField(help_text="Ids only, never a memory's text.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key


class Budget(models.Model):
    name = models.CharField(max_length=64, unique=True, help_text="An agent's name, in which `*` matches anything.")
    tier = models.CharField(max_length=1)
    tokens = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.name


class Activity(models.Model):
    """Records one call. It holds no query and no memory's text, so a purge has nothing to miss."""

    at = models.DateTimeField()
    agent = models.CharField(max_length=64, db_index=True)
    action = models.CharField(max_length=40)
    writes = models.BooleanField()
    scope = models.CharField(max_length=12, blank=True, help_text="The uid of the scope that it was made in.")
    error = models.CharField(max_length=20, blank=True)
    milliseconds = models.FloatField()
    inputs = models.JSONField(null=True, help_text="A tool's numbers and closed choices. Null once cleared.")
    intent = models.CharField(max_length=12, blank=True, help_text="A hash of the question's terms.")

    class Meta:
        verbose_name_plural = "activity"

    def __str__(self) -> str:
        return f"{self.agent} {self.action}"


class Touch(models.Model):
    """Records a memory that a call read or wrote."""

    activity = models.ForeignKey(Activity, models.CASCADE, related_name="touches")
    memory_id = models.CharField(max_length=12, db_index=True)

    def __str__(self) -> str:
        return self.memory_id
