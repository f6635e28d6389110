"""Local to this machine: never versioned or synced, and joined to no memory."""

from django.db import models
from django.utils import timezone


class Agent(models.Model):
    name = models.CharField(max_length=64, unique=True)
    first_seen = models.DateTimeField(null=True)
    last_seen = models.DateTimeField(null=True)
    revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Token(models.Model):
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    default_scope = models.CharField(max_length=120, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"token {self.pk}"


class Receipt(models.Model):
    """The reply to a write, kept for a while in case the caller never got it and asks again."""

    key = models.CharField(max_length=64, primary_key=True)
    reply = models.JSONField(help_text="Ids only, never a memory's text.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key
