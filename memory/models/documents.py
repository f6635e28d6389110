"""The files that this machine follows. None of it is versioned or synced."""

from django.db import models


class FollowedPath(models.Model):
    """A file or folder that was imported, and whose passages are kept equal to it."""

    scope_uid = models.CharField(max_length=12)
    repository = models.TextField(blank=True, help_text="Its marks, one a line. Empty outside git.")
    root = models.TextField(help_text="The top of the checkout in which it was imported, or a plain folder.")
    target = models.TextField(blank=True, help_text="From the root. Empty for all of it.")
    tracked_only = models.BooleanField(default=False, help_text="It was another machine's choice, not this user's.")
    is_stopped = models.BooleanField(
        default=False, db_default=False, help_text="The target is a file to leave out, whatever else is followed."
    )

    def __str__(self) -> str:
        return f"{self.root}/{self.target}"


class Scan(models.Model):
    """What the followed files of one folder held, on one branch, when they were last read."""

    scope_uid = models.CharField(max_length=12)
    repository = models.TextField(blank=True, help_text="Its marks, one a line. Empty outside git.")
    root = models.TextField()
    branch = models.TextField(blank=True, help_text="Empty when detached, and outside git.")
    is_trunk = models.BooleanField(default=False)
    is_current = models.BooleanField(default=True, help_text="Its folder was on this branch when last seen.")
    seen_at = models.DateTimeField()
    token = models.CharField(max_length=12, help_text="New with each change of `files`, for caches.")
    version = models.PositiveBigIntegerField(default=0, help_text="Of the strand, when the two were last compared.")
    files = models.JSONField(default=dict, help_text="A `ScannedFile` for each path.")
    watched = models.JSONField(default=dict, help_text="The stamp of each path whose change calls for a new scan.")
    skipped = models.JSONField(default=dict, help_text="The reason, for each file that was left out.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope_uid", "root", "branch"], name="one_scan_a_branch")]

    def __str__(self) -> str:
        return f"{self.root} {self.branch}"
