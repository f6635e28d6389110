"""Converts between moments, which are stored in UTC, and the user's days, which follow this machine's time zone."""

from datetime import UTC, date, datetime, time

from django.utils import timezone

_OFF_THE_CALENDAR = (OverflowError, OSError, ValueError)  # The system's zones stop short of the first and last years.


def today() -> date:
    return timezone.now().astimezone().date()


def day_of(moment: datetime) -> date:
    """Return the user's day at a moment. Midnight in UTC is how a date with no time is stored, so it keeps its day."""
    if moment.time() == time.min and not moment.utcoffset():
        return moment.date()
    try:
        return moment.astimezone().date()
    except _OFF_THE_CALENDAR:
        return moment.date()


def start_of(day: date) -> datetime:
    return _moment(day, time.min)


def end_of(day: date) -> datetime:
    return _moment(day, time.max)


def _moment(day: date, clock: time) -> datetime:
    try:
        return datetime.combine(day, clock).astimezone(UTC)
    except _OFF_THE_CALENDAR:
        return datetime.combine(day, clock, UTC)
