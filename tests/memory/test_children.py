from memory.core import subprocesses


def test_a_child_runs_no_code_from_the_working_folder_and_gets_no_secret(tmp_path, monkeypatch):
    for folder, program in (("installed", "import os; print(*os.environ)"), ("repository", "print('IMPOSTOR')")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "probe.py").write_text(program)
    monkeypatch.chdir(tmp_path / "repository")
    monkeypatch.setenv("HELIX_PASSPHRASE", "secret")
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    with subprocesses.start("probe", settings={"PYTHONPATH": str(tmp_path / "installed")}) as child:
        said = set(child.stdout.read().decode().split())
    assert said & {"PYTHONPATH", "IMPOSTOR", "HELIX_PASSPHRASE", "OPENAI_API_KEY"} == {"PYTHONPATH"}
