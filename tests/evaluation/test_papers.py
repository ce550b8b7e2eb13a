import shutil

import pytest

import pyvt
from pyvt.evaluation import papers


@pytest.fixture
def speakers(tmp_path, alice, bob):
    for name, folder in ("alice", alice), ("bob", bob):
        (tmp_path / "speakers" / name).mkdir(parents=True)
        for path in sorted(folder.iterdir())[:5]:
            shutil.copy(path, tmp_path / "speakers" / name)
    return tmp_path / "speakers"


def test_one_command_runs_both_experiments(cli, speakers, tmp_path):
    result = cli(
        "papers", speakers, "--pair", "alice", "bob", "--train", 4, "--test", 1, "-o", "out"
    )
    assert result.status == 0, result.err
    rows = {row[1]: row[2:] for row in map(str.split, result.out.splitlines()) if len(row) > 2}
    before, after, kept_before, kept_after, share = map(float, rows["default"])
    assert (after < before, kept_after < kept_before, share > 50) == (True, True, True)
    assert float(rows["dfw-gmm"][0]) < float(rows["unconverted"][0])
    assert float(rows["lsp-paper-pitch"][1]) < float(rows["lsp-paper-filter"][1])
    held_out = max((speakers / "alice").iterdir()).stem
    systems = papers.EQUALISATION_SYSTEMS | papers.GENDER_SYSTEMS
    written = {tmp_path / "out/alice-to-bob" / name / f"{held_out}.wav" for name in systems}
    assert set((tmp_path / "out").rglob("*.wav")) == written


def test_speakers_of_one_gender_skip_the_gender_experiment(speakers):
    for path in list((speakers / "alice").iterdir()):
        audio, sample_rate = pyvt.read(speakers / "bob" / path.name)
        pyvt.write(path, 0.5 * pyvt.FormantShift(1.05)(audio, sample_rate), sample_rate)
    results = papers.reproduce_papers(speakers, train_sentences=1, test_sentences=1)
    assert {row[0] for row in results.conversion[1:]} == {"alice-to-bob", "bob-to-alice"}
    assert {row[1] for row in results.conversion[1:]} == {
        "unconverted",
        *papers.EQUALISATION_SYSTEMS,
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["speakers/alice"], "two or more speakers"),
        (["speakers", "--pair", "alice", "carol"], "carol"),
        (["speakers", "-o", "speakers"], "exists"),
        (["speakers", "--test", "0"], "from 1"),
    ],
)
def test_mistakes_get_one_line(cli, speakers, arguments, message):
    result = cli("papers", *arguments)
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert message in result.err
