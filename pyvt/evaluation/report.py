"""An evaluation as one page."""

from html import escape

import numpy as np

from pyvt._checks import Doubles, Floats
from pyvt.analysis.frames import mono
from pyvt.evaluation import plots
from pyvt.evaluation.complexity import complexity_map
from pyvt.evaluation.metrics import LABELS, Features, align, cepstra
from pyvt.evaluation.objective import Evaluation, converted
from pyvt.evaluation.pages import audio_url, page_path, write_page
from pyvt.evaluation.tables import html_table
from pyvt.io.atomic import PathLike
from pyvt.voices.corpus.formant_tracks import frame_formants
from pyvt.voices.corpus.formant_warp import equalise
from pyvt.voices.corpus.recordings import Pair

EXAMPLES = 5  # sentences with players and plots, so that the page stays a few MB
EXAMPLE_S = 12  # of a longer recording, the start is shown
MOST_FRAMES = 20_000  # that the warp and the maps are drawn from
TOO_LITTLE = '<p class="note">There is too little voiced speech to draw this.</p>'
UNALIGNED = '<p class="note">This needs the same sentences, read by both speakers.</p>'


def write_report(path: PathLike, evaluation: Evaluation) -> None:
    """Write one self-contained page with players and plots. It needs the extra `plot`.

    Examples
    --------
    >>> write_report("bob.html", evaluate(voice, "alice-test/", "bob-test/"))
    """
    page = page_path(path)
    warp, complexity = _speakers(evaluation.pairs) if evaluation.parallel else (UNALIGNED,) * 2
    sentences = [
        (name, *map("{} \N{RIGHTWARDS ARROW} {}".format, before.formatted(), after.formatted()))
        for name, before, after in evaluation.sentences
    ]
    write_page(
        page,
        "Voice evaluation",
        "report.html",
        summary=html_table(evaluation.table()),
        notes="<br>".join(map(escape, evaluation.notes())),
        examples="\n".join(_example(pair, evaluation) for pair in evaluation.pairs[:EXAMPLES]),
        warp=warp,
        complexity=complexity,
        sentences=html_table([("", *LABELS), *sentences]),
    )


def _speakers(pairs: list[Pair]) -> tuple[str, str]:
    """The warp, and the complexity maps."""
    envelopes, formants = _aligned_frames(pairs)
    if not formants.size:
        return TOO_LITTLE, TOO_LITTLE
    return _image(plots.warp(*formants[:, :, 0]), "The warp"), _complexity(envelopes, formants)


def _aligned_frames(pairs: list[Pair]) -> tuple[Floats, Doubles]:
    """The envelopes and formants of aligned voiced frames, with the speakers on the first axis."""
    envelopes, formants = [], []
    for pair in pairs:
        source, target = (Features.measure(side, pair.band) for side in (pair.source, pair.target))
        _, (i, j) = align(source, target)
        envelopes.append(np.stack([source.envelopes[i], target.envelopes[j]]))
        formants.append(
            [
                frame_formants(pair.source)[source.frames[i]],
                frame_formants(pair.target)[target.frames[j]],
            ]
        )
    band = min(rows.shape[2] for rows in envelopes)
    stride = 1 + sum(rows.shape[1] for rows in envelopes) // MOST_FRAMES
    return (
        np.concatenate([rows[..., :band] for rows in envelopes], axis=1)[:, ::stride],
        np.concatenate(formants, axis=1)[:, ::stride],
    )


def _image(url: str, description: str) -> str:
    return f'<img src="{url}" alt="{description}">'


def _example(pair: Pair, evaluation: Evaluation) -> str:
    result = converted(pair.source, evaluation.processor, evaluation.latency_ms)
    takes = {}
    for name, recording in ("source", pair.source), ("converted", result), ("target", pair.target):
        audio, sample_rate = recording.load()
        takes[name] = mono(audio[: EXAMPLE_S * sample_rate], sample_rate), sample_rate
    players = "".join(
        f'<figure><figcaption>{name}</figcaption><audio controls src="{audio_url(*take)}"></audio>'
        "</figure>"
        for name, take in takes.items()
    )
    picture = _image(plots.sentence(takes), "Spectrograms and pitch tracks")
    return f'<h3>{escape(pair.name)}</h3><div class="row">{players}</div>{picture}'


def _complexity(envelopes: Floats, formants: Doubles) -> str:
    source, target = envelopes
    result = equalise(source, target, *formants)
    recorded, equalised = (
        complexity_map(cepstra(source), cepstra(y)) for y in (target, result.target)
    )
    if np.isnan(recorded).all():
        return TOO_LITTLE
    picture = plots.complexity({"as recorded": recorded, "formants equalised": equalised})
    return _image(picture, "Complexity maps") + (
        f'<p class="note">Both maps hold the same {len(source)} frames. Equalisation takes their '
        f"distortion from {result.before_db.mean():.2f} to {result.after_db.mean():.2f} dB, and "
        f"lowers it in {result.kept.mean():.0%} of them.</p>"
    )
