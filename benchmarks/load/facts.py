"""Generates made-up things for agents to say and ask."""

from random import Random

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_TOOLS = ["Postgres", "Redis", "Kafka", "SQLite", "RabbitMQ", "Celery", "nginx", "Terraform", "pytest", "Vite"]
_JOBS = ["invoices", "sessions", "audit events", "thumbnails", "exchange rates", "webhooks", "search queries"]
_REASONS = ["it must survive a restart", "the team knows it", "the old one lost data", "it is cheaper to run"]
_FACTS = [
    "The {name} service uses {tool} for {job} because {reason}.",
    "We decided to move the {job} of {name} to {tool}, since {reason}.",
    "Always run the {name} checks before changing how {job} are stored.",
    "The code for {job} in {name} lives in src/{name}/handlers.py.",
    "Never call {tool} from {name} inside a transaction.",
]
_QUESTIONS = ["where do we keep {job}?", "why did we choose {tool}", "{tool} {job}", "what uses {tool} for {job}"]


def name(chance: Random) -> str:
    """Return one of over a billion names, so that no two facts share a subject."""
    return "".join(chance.choices(_SYLLABLES, k=5))


def distinct(chance: Random) -> str:
    return _filled(chance.choice(_FACTS), chance)


def contested(chance: Random) -> str:
    """Return a fact on one of a few shared subjects, so that agents duplicate and correct one another."""
    wording = chance.choice(["The timeout for {job} is {seconds} seconds.", "{job} time out after {seconds} seconds."])
    return wording.format(job=chance.choice(_JOBS), seconds=chance.choice([30, 30, 30, 90]))


def question(chance: Random) -> str:
    return _filled(chance.choice(_QUESTIONS), chance)


def subject(chance: Random) -> str:
    return chance.choice(_TOOLS)


def _filled(template: str, chance: Random) -> str:
    return template.format(
        name=name(chance), tool=chance.choice(_TOOLS), job=chance.choice(_JOBS), reason=chance.choice(_REASONS)
    )
