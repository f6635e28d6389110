"""Finds the durable statements in a slice of conversation."""

from memory.learning.extraction.extractor import Extraction, Statement, extract
from memory.learning.extraction.typing_rules import infer_type, is_about_user

__all__ = ["Extraction", "Statement", "extract", "infer_type", "is_about_user"]
