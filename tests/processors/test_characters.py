import numpy as np
import pytest

import pyvt
from tests.processors.signals import decibels


@pytest.mark.parametrize("name", pyvt.characters)
def test_each_changes_the_voice_and_keeps_its_loudness(name, sentence, tmp_path):
    character = pyvt.characters[name]
    for audio, latency_ms in (sentence.alice, None), (sentence.bob, 20):
        made = character(audio, sentence.sample_rate, latency_ms=latency_ms)
        assert decibels(made) == pytest.approx(decibels(audio), abs=1)
        assert np.corrcoef(made, audio)[0, 1] < 0.7
    pyvt.export(character, tmp_path / "character.pyvtx")


def test_it_is_a_mapping_of_fresh_processors():
    assert len(pyvt.characters) >= 10
    pyvt.characters["old man"].clear()
    assert len(pyvt.characters["Old_Man"]) == len(pyvt.characters["old-man"]) > 0
    assert pyvt.characters.get("../robot") is pyvt.characters.get(1) is None
    with pytest.raises(KeyError, match="robot"):
        pyvt.characters["robto"]
