"""Keeps the judge and sentence-transformers models in a child process, so that the daemon never pays for them."""

from memory.modelhost.host import Interrupted, ModelHost, is_installed
from memory.modelhost.judge_model import JUDGE_MODEL, Probabilities

__all__ = ["JUDGE_MODEL", "Interrupted", "ModelHost", "Probabilities", "is_installed"]
