import psutil
import pytest

from memory.modelhost import is_installed
from tests.support.daemon import eventually
from tests.support.provision import MULTILINGUAL_MODEL

pytestmark = pytest.mark.skipif(not is_installed(), reason="needs the full extra")


@pytest.fixture
def patient(new_patient, tmp_path):
    helix = new_patient(tmp_path / "home", HELIX_JUDGE_MODEL="true", HF_HUB_OFFLINE="1").start()
    yield helix
    helix.stop()


def model_process(helix, other_than=None):
    return eventually(lambda: [child for child in psutil.Process(helix.pid).children() if child != other_than])[0]


def test_a_judgement_and_an_embedding_that_are_cut_short_are_done_again(patient):
    """In one test, so that the models load once."""
    for text in ("Ask me before deleting files.", "Check with me before you delete any files."):
        patient.tool("memory_note", text=text)
    judging = model_process(patient)
    judging.suspend()
    patient.api("PATCH", "/settings", {"embedding_model": MULTILINGUAL_MODEL})
    judging.kill()
    model_process(patient, other_than=judging).kill()

    eventually(lambda: "The model process stopped" in str(patient.api("GET", "/status")["notices"]))
    reply = patient.tool("memory_search", query="files")
    assert (len(reply["memories"]), "Keyword search only" in reply["notice"]) == (2, True)
    patient.tool("memory_note", text="Written while the model is away")

    def is_well():
        status = patient.api("GET", "/status")
        return (status["state"], status["pending"], status["unembedded"]) == ("ok", 0, 0)

    eventually(is_well, seconds=240)
    assert (len(patient.texts()), patient.api("GET", "/status")["memories"]) == (3, 2)
    assert [
        check for check in patient.api("GET", "/doctor", agents=False, deep=True) if check["status"] == "failed"
    ] == []
