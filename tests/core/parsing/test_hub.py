import huggingface_hub.constants
import pytest

from screenatlas.base.errors import CancelledError
from screenatlas.parsing.hub import Pretrained
from screenatlas.parsing.parser import ParserSettings


@pytest.mark.models
def test_a_download_shows_its_size_can_be_cancelled_and_happens_once(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    model, reports = Pretrained(ParserSettings().vision_model), []

    def cancel(stage, done, total):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        model.folder(cancel)
    folder = model.folder(lambda *report: reports.append(report))
    assert (folder / "model.safetensors").is_relative_to(tmp_path)
    assert reports[-1] == ("Downloading dinov2-small, once only (MB)", 88, 88)
    assert model.folder(lambda *report: pytest.fail("the network was used again")) == folder
