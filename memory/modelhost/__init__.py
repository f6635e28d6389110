"""sentence-transformers models, kept in a child process so that the daemon never pays for torch."""

from memory.modelhost.host import Interrupted, ModelHost, is_installed
from memory.modelhost.protocol import JUDGE_MODEL, Inference

__all__ = ["JUDGE_MODEL", "Inference", "Interrupted", "ModelHost", "is_installed"]
