"""Both papers' experiments, on any folder of parallel recordings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from pyvt import _checks
from pyvt._extras import import_extra
from pyvt.errors import FileError, InvalidValueError
from pyvt.evaluation.metrics import LABELS
from pyvt.evaluation.objective import evaluate
from pyvt.evaluation.tables import Rows, text_table
from pyvt.io import write
from pyvt.io.atomic import PathLike, as_path, file_errors, make_parent
from pyvt.io.folders import is_hidden
from pyvt.processors.convert import Convert
from pyvt.voices.corpus import formant_warp
from pyvt.voices.corpus.prepare import Corpus, prepare
from pyvt.voices.corpus.recordings import Pair, Speech, pair_recordings
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.methods.dfw_gmm import DfwGmmSettings
from pyvt.voices.methods.gmm import GmmSettings
from pyvt.voices.methods.lsp import LspSettings
from pyvt.voices.settings import Settings
from pyvt.voices.training import train

# Trained on many sentences. The first two are the paper's ORIG and FREQ.
EQUALISATION_SYSTEMS: dict[str, Settings] = {
    "gmm-paper": GmmSettings.paper(),
    "dfw-gmm-paper": DfwGmmSettings.paper(),
    "gmm": GmmSettings(),
    "dfw-gmm": DfwGmmSettings(),
}
# Trained on one sentence.
GENDER_SYSTEMS: dict[str, Settings] = {
    "lsp-paper": LspSettings.paper(),
    "lsp-paper-filter": LspSettings.paper(maps="filter"),
    "lsp-paper-pitch": LspSettings.paper(maps="pitch"),
    "lsp-paper-psola": LspSettings.paper(excitation="psola"),
    "lsp-paper-ratio": LspSettings.paper(pitch_mapping="ratio"),
    "lsp-paper-autocorrelation": LspSettings.paper(pitch_tracker="autocorrelation"),
    "lsp-paper-no-remedies": LspSettings.paper(unit_slope=False, bias=0, least_period=0),
    "lsp": LspSettings(),
}
EQUALISERS = {"paper": formant_warp.equalise_as_published, "default": formant_warp.equalise}
GENDER_BOUNDARY_HZ = 160  # of mean F0, between most men and most women


@dataclass(frozen=True)
class PaperResults:
    """Two tables, each with its header first. Print it to see them."""

    equalisation: Rows
    conversion: Rows

    def __str__(self) -> str:
        return "\n".join(
            [
                "Distortion between aligned training frames, in dB, before and after equalisation:",
                text_table(self.equalisation, labels=2),
                "",
                "Test sentences against the target's:",
                text_table(self.conversion, labels=2),
            ]
        )


def reproduce_papers(
    folder: PathLike,
    *,
    pairs: Sequence[tuple[str, str]] = (),
    train_sentences: int = 50,
    test_sentences: int = 20,
    output: PathLike | None = None,
    progress: Progress | None = None,
) -> PaperResults:
    """Run both papers' experiments, with their systems and with ours. It needs the extra `world`.

    The gender experiment runs for the pairs whose mean F0s lie either side of 160 Hz.

    Parameters
    ----------
    folder
        Holds a folder for each speaker, as for `train`.
    pairs
        Names of a source and a target. By default, every two speakers in both directions.
    train_sentences, test_sentences
        In name order, the first train and the next test. With too few, both shrink in proportion.
    output
        A new folder for the converted test sentences, as SOURCE-to-TARGET/SYSTEM/NAME.wav.
    progress
        Called as `progress(stage, done, total)`.

    Examples
    --------
    >>> print(reproduce_papers("speakers/", pairs=[("alice", "bob")]))
    """
    folder = as_path(folder)
    train_sentences = _checks.integer("train_sentences", train_sentences, 1, 10_000)
    test_sentences = _checks.integer("test_sentences", test_sentences, 1, 10_000)
    import_extra("pyworld", "world")
    if output is not None and as_path(output).exists():
        raise FileError(f"{output} exists: choose a new folder, so that nothing is overwritten")
    splits = {
        f"{source}-to-{target}": _split(
            folder / source, folder / target, train_sentences, test_sentences
        )
        for source, target in pairs or _all_pairs(folder)
    }
    equalisation = [["pair", "warp", "all before", "after", "kept before", "after", "kept, %"]]
    conversion = [["pair", "system", *LABELS]]
    for name, (training, tests) in splits.items():
        corpus = prepare(training, [], map, 1, lambda stage, done, total: None)
        equalisation += [[name, *row] for row in _equalise(corpus)]
        systems = [(*system, training) for system in EQUALISATION_SYSTEMS.items()]
        if _changes_gender(corpus):
            first = [pair for pair in training if pair.name == corpus.sentences[0].name]
            systems += [(*system, first) for system in GENDER_SYSTEMS.items()]
        for done, (system, settings, sentences) in enumerate(systems, 1):
            voice = train(*_files(sentences), method=settings)
            found = evaluate(voice, *_files(tests))
            if done == 1:
                conversion.append([name, "unconverted", *found.before.formatted()])
            conversion.append([name, system, *found.after.formatted()])
            if output is not None:
                _write_converted(as_path(output) / name / system, Convert(voice), tests)
            if progress:
                progress(name, done, len(systems))
    return PaperResults(equalisation, conversion)


def _all_pairs(folder: Path) -> Iterator[tuple[str, str]]:
    with file_errors("read", folder):
        names = sorted(p.name for p in folder.iterdir() if p.is_dir() and not is_hidden(p))
    if len(names) < 2:
        raise InvalidValueError(f"{folder} must hold a folder for each of two or more speakers")
    return permutations(names, 2)


def _split(source: Path, target: Path, trains: int, tests: int) -> tuple[list[Pair], list[Pair]]:
    pairs, _ = pair_recordings(source, target)
    if len(pairs) < 2:
        raise InvalidValueError(
            f"{source} and {target} share one sentence: give one to train on and one to test"
        )
    trains = max(1, min(trains, len(pairs) * trains // (trains + tests)))
    return pairs[:trains], pairs[trains : trains + tests]


def _files(pairs: list[Pair]) -> tuple[Speech, Speech]:
    return [p.source.origin for p in pairs], [p.target.origin for p in pairs]


def _equalise(corpus: Corpus) -> Iterator[list[str]]:
    frames = formant_warp.aligned_frames(corpus)
    for name, equalise in EQUALISERS.items():
        found = equalise(*frames)
        both, kept = (found.before_db, found.after_db), found.kept
        means = [f"{db.mean():.2f}" for db in both]
        means += [f"{db[kept].mean():.2f}" if kept.any() else "-" for db in both]
        yield [name, *means, f"{100 * kept.mean():.0f}"]


def _changes_gender(corpus: Corpus) -> bool:
    low, high = sorted([corpus.speakers.source_log_f0, corpus.speakers.target_log_f0])
    return low < math.log(GENDER_BOUNDARY_HZ) < high


def _write_converted(folder: Path, convert: Convert, tests: list[Pair]) -> None:
    for pair in tests:
        audio, sample_rate = pair.source.load()
        path = folder / f"{pair.name}.wav"
        make_parent(path)
        write(path, convert(audio, sample_rate), sample_rate)
