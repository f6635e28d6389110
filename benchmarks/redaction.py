"""Measures redaction: how many given secrets it removes, and how many sentences that only talk of one it alters."""

import hashlib
from pathlib import Path
from statistics import fmean

from benchmarks.figures import Figure
from memory.redaction import redact

FOLDER = Path(__file__).parent / "evals" / "secrets"
# Made up. Each line gets one by its hash: in place of § a password, and in place of ¤ a key with no known prefix.
PASSWORDS = (
    "Zt4mWq8rKd",
    "Winter2026!",
    "tr0ub4dor",
    "Blue-Otter-71",
    "k9#Lm2$vQx",
    "hunter22",
    "S3cr3t_Pa55",
    "mQvXrTzKpw",
)
PLAIN_WORD = "sunflower"
KEYS = ("9f86d081884c7d659a2feaa0c55ad015", "a81kd02mz7qp44xe", "5b1e7c52-0d3a-4f68-9c21-7ae4b80d6f13")


def lines(name: str, *, blind: bool) -> list[str]:
    """Return the blind third of a file's lines, or the rest."""
    written = (FOLDER / name).read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n").replace("\\t", "\t") for line in written if (_hash(line) % 3 == 0) == blind]


def run() -> list[Figure]:
    given, talk = lines("given.txt", blind=True), lines("talked_about.txt", blind=True)
    with_password = [line for line in given if "§" in line]
    as_plain_word = [is_caught(line, (PLAIN_WORD,)) for line in with_password]
    return [
        Figure(f"Secrets removed, of {len(given)} blind", 100 * fmean(map(is_caught, given)), "%", at_least=90),
        Figure(f"Talk altered, of {len(talk)} blind", 100 * fmean(map(is_altered, talk)), "%", at_most=3),
        Figure(f"Removed when the password is a plain word, of {len(with_password)}", 100 * fmean(as_plain_word), "%"),
    ]


def is_caught(line: str, passwords: tuple[str, ...] = PASSWORDS) -> bool:
    """Say whether no five characters of the secret are left. A line with no sign in it ends in its secret."""
    choices = KEYS if "¤" in line else passwords
    secret = choices[_hash(line) // 3 % len(choices)]
    text = line.replace("§", secret).replace("¤", secret)
    secret = secret if text != line else line.split()[-1]
    left = redact(text).text
    return not any(secret[start : start + 5] in left for start in range(len(secret) - 4))


def is_altered(line: str) -> bool:
    return redact(line).text != line


def _hash(line: str) -> int:
    return int(hashlib.sha256(line.encode()).hexdigest(), 16)
