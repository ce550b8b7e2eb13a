"""From one speaker's recordings to a voice that anyone can speak in."""

import math

from pyvt.voices.corpus.material import gather
from pyvt.voices.corpus.recordings import Speech
from pyvt.voices.corpus.tasks import Progress, quietly
from pyvt.voices.methods.nearest import fit
from pyvt.voices.voice import Report, Voice


def learn(
    target: Speech, *, sample_rate: int | None = None, progress: Progress | None = None
) -> Voice:
    """Learn a voice from recordings of its owner alone. Anyone can then speak in it.

    The same recordings always give the same voice. Learn only a voice whose owner agrees.

    Parameters
    ----------
    target
        A folder, a file, an array, or a list of those, of any text and length. Silence, noise,
        music and other speakers are left out, and the voice's `report` says where.
    sample_rate
        That of arrays. Files say their own.
    progress
        Called as `progress(stage, done, total)`.

    Examples
    --------
    >>> voice = pyvt.learn("bob/")
    >>> print(voice.report)
    """
    progress = progress or quietly
    material = gather(target, sample_rate, progress)
    model = fit(material.clips, progress)
    report = Report(
        settings="",
        used=tuple(material.used),
        left_out=tuple(material.left_out),
        speech_seconds=material.seconds,
        source_f0_hz=None,
        target_f0_hz=math.exp(model.speakers.target_log_f0),
        notes=tuple(material.notes),
    )
    return Voice(model, report)
