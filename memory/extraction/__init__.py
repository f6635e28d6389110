"""Finds the durable statements in a slice of conversation."""

from memory.extraction.extractor import Extraction, Statement, extract
from memory.extraction.typing_rules import infer_type, is_about_user

__all__ = ["Extraction", "Statement", "extract", "infer_type", "is_about_user"]
