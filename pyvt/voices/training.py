"""From parallel recordings to a voice."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pyvt import _checks
from pyvt.errors import InvalidValueError
from pyvt.voices.corpus.prepare import prepare
from pyvt.voices.corpus.recordings import Speech, pair_recordings
from pyvt.voices.corpus.take import FRAMES_PER_SECOND
from pyvt.voices.corpus.tasks import Progress, quietly
from pyvt.voices.methods.dfw_gmm import DfwGmmSettings
from pyvt.voices.methods.gmm import GmmSettings
from pyvt.voices.methods.lsp import LspSettings
from pyvt.voices.settings import Settings
from pyvt.voices.voice import Report, Voice

METHODS: dict[str, Callable[[], Settings]] = {
    "auto": GmmSettings,
    "gmm": GmmSettings,
    "dfw-gmm": DfwGmmSettings,
    "lsp": LspSettings,
}


def train(
    source: Speech,
    target: Speech,
    *,
    method: str | Settings = "auto",
    sample_rate: int | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Voice:
    """Learn to make `source` sound like `target`, from the same sentences read by both.

    The same recordings always give the same voice. Without such sentences, or for a voice that
    anyone can speak in, use `learn`.

    Parameters
    ----------
    source, target
        Two folders, paired by file name, or two files, two arrays or two lists of either.
    method
        "auto", "gmm", "dfw-gmm", "lsp", or a settings object for one of them.
    sample_rate
        That of arrays. Files say their own.
    jobs
        Threads to use.
    progress
        Called as `progress(stage, done, total)`.

    Examples
    --------
    >>> voice = pyvt.train("alice/", "bob/")
    >>> print(voice.report)
    """
    if not isinstance(method, Settings):
        if not isinstance(method, str) or method not in METHODS:
            raise InvalidValueError(
                f"method must be one of {', '.join(METHODS)} or a settings object, "
                f"not {_checks.shown(method)}"
            )
        method = METHODS[method]()
    jobs = _checks.integer("jobs", jobs, 1, 1024)
    progress = progress or quietly
    pairs, left_out = pair_recordings(source, target, sample_rate)
    with ThreadPoolExecutor(jobs) as threads:
        corpus = prepare(pairs, left_out, threads.map if jobs > 1 else map, jobs, progress)
        model = method.fit(corpus, progress)
    report = Report(
        _described(method),
        tuple(sentence.name for sentence in corpus.sentences),
        tuple(corpus.left_out),
        sum(len(sentence.source.speech) for sentence in corpus.sentences) / FRAMES_PER_SECOND,
        math.exp(corpus.speakers.source_log_f0),
        math.exp(corpus.speakers.target_log_f0),
    )
    return Voice(model, report)


def _described(settings: Settings) -> str:
    """As `repr` would, but a user's function is left unnamed: its `repr` may hold their paths."""
    shown = (f"{k}={'<function>' if callable(v) else repr(v)}" for k, v in vars(settings).items())
    return f"{type(settings).__name__}({', '.join(shown)})"
