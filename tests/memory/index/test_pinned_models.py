from memory.embedding import hub
from memory.embedding.onnx import REPOSITORY, TOKENIZER_FILE


def test_only_the_pinned_revision_of_the_built_in_model_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))

    def download(revision):
        path = hub.repository_folder(REPOSITORY) / "snapshots" / revision / TOKENIZER_FILE
        path.parent.mkdir(parents=True)
        path.touch()
        return path

    download("1" * 40)
    assert hub.cached_file(REPOSITORY, TOKENIZER_FILE) is None
    pinned = download(hub.REVISIONS[REPOSITORY])
    download("2" * 40)
    assert hub.cached_file(REPOSITORY, TOKENIZER_FILE) == pinned
