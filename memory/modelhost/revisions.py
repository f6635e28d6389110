"""Pins the models that Helix or its manual names."""

from memory.modelhost.judge_model import JUDGE_MODEL, JUDGE_REVISION

# A publisher can replace a model's files. Its vectors would then no longer match the stored ones.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    JUDGE_MODEL: JUDGE_REVISION,
}
