"""Decides what each frame of the recordings is: the main speaker, or something to leave out."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from pyvt._checks import Doubles
from pyvt.voices.corpus.people import main_speaker
from pyvt.voices.corpus.runs import Mask, around, best_path, runs
from pyvt.voices.corpus.sounds import FRAMES_PER_SECOND, Cues, Sounds
from pyvt.voices.corpus.voicing import Voicing

Verdicts = NDArray[np.uint8]

# Two logistic regressions, which give ln of the odds from about 1.5 s. They were fitted to
# LibriSpeech and speechocean762, as recorded and through rooms, noise and telephones: one against
# synthesised music and noise, the other against the same speech with music 0 to 6 dB below it.
SPEECH = Cues(-0.16, 4.3, 25.6, -3, 4, 2.9, -5.5, -0.13, 0), 3.3  # with a lean to speech
CLARITY = Cues(-0.76, 0, 15, 0, 0, 6.4, -24, -0.09, -0.15), -12.2
MOST_ODDS = -10, 6  # that one sound's cues can claim
EVIDENCE_S = 0.8  # of speaking, that give those odds once
CHANGE_COST = 6  # of a change of verdict where there is no pause
# Clarity is judged against the clearest tenth, so that one noisy or echoing room is still used.
CLEAREST, CLARITY_REACH, CLARITY_MARGIN = (
    90,
    6,
    3.7,
)  # a percentile, of means over sounds either way
# The bounds of what that asks for. Until the main speaker is known it is little, since the clearest
# speech may be someone else's.
ASKED_OF_ANYONE, ASKED_OF_THE_MAIN = (-3.5, -1.5), (-3.5, 1.0)
TONAL = 1.0  # `held`, from which what isn't speech is called music
QUIET_DB = 25  # below a recording's speech, from which a sound is called silence
SILENCE_DB = -75  # and the level below which it always is, in a recording without speech
LOUD_DB, NOISE_S = 15, 0.4  # as near to the speech, for longer than a consonant, it is noise
ROOM, ROOM_DB = 10, 6  # unless it is so near to this percentile of the level, which is the room's


class Verdict(IntEnum):
    PAUSE = 0
    SPEECH = 1  # the main speaker's voicing
    OTHER = 2
    DROWNED = 3
    MUSIC = 4
    NOISE = 5


def judge(recordings: Sequence[Sounds]) -> list[Verdicts]:
    """What is speech in each, whoever's it is."""
    voicing = Voicing.of(recordings, [sounds.voiced for sounds in recordings])
    verdicts = np.where(Cues(*voicing.cues.T).held > TONAL, Verdict.MUSIC, Verdict.NOISE)
    spoken = _holds(_odds(voicing, *SPEECH), voicing)
    if spoken.any():
        clear = _clear(voicing, spoken, ASKED_OF_ANYONE)
        verdicts[spoken] = np.where(clear[spoken], Verdict.SPEECH, Verdict.DROWNED)
    return list(map(_by_frame, recordings, voicing.spread(verdicts)))


def without_others(
    recordings: Sequence[Sounds], verdicts: Sequence[Verdicts], band: int
) -> list[Verdicts]:
    """The verdicts, with only the main speaker's clearer speech left as `SPEECH`."""
    spoken = [frames == Verdict.SPEECH for frames in verdicts]
    speech = Voicing.of(recordings, spoken)
    main = main_speaker(speech, band)
    voicing = Voicing.of(recordings, [sounds.voiced for sounds in recordings])
    clear = _clear(voicing, voicing.gather(speech.spread(main)), ASKED_OF_THE_MAIN)
    drowned = Verdict.DROWNED * ~speech.gather(voicing.spread(clear))
    changes = map(
        Sounds.each_frame, recordings, speech.spread(np.where(main, drowned, Verdict.OTHER))
    )
    return [
        np.where(changed, changed, frames).astype(np.uint8)
        for changed, frames in zip(changes, verdicts, strict=True)
    ]


def _clear(voicing: Voicing, reference: Mask, bounds: tuple[float, float]) -> Mask:
    """Which sounds are nearly as clear as the clearest of `reference`."""
    clarity = _odds(voicing, *CLARITY)
    clearest = np.percentile(around(clarity[reference], CLARITY_REACH).mean(axis=0), CLEAREST)
    return _holds(clarity - np.clip(clearest - CLARITY_MARGIN, *bounds), voicing)


def _odds(voicing: Voicing, weights: Cues, bias: float) -> Doubles:
    return np.asarray(voicing.cues @ np.array(weights) + bias)


def _holds(odds: Doubles, voicing: Voicing) -> Mask:
    evidence = odds.clip(*MOST_ODDS) * voicing.seconds / EVIDENCE_S
    path = best_path(np.stack([0 * evidence, evidence], axis=1), CHANGE_COST * voicing.bonds)
    return np.asarray(path == 1)


def _by_frame(sounds: Sounds, verdicts: NDArray[np.intp]) -> Verdicts:
    """From the verdicts on voiced sounds. The rest is a pause unless it is loud."""
    verdicts[sounds.count(sounds.beeps) > 0] = Verdict.MUSIC
    frames = sounds.each_frame(verdicts).astype(np.uint8)
    spoken = frames == Verdict.SPEECH
    frames[spoken & ~sounds.voiced] = Verdict.PAUSE
    if (spoken & sounds.voiced).any():
        speech_db = np.median(sounds.level_db[spoken & sounds.voiced])
        loud_db = max(speech_db - LOUD_DB, np.percentile(sounds.level_db[spoken], ROOM) + ROOM_DB)
    else:
        speech_db, loud_db = SILENCE_DB + QUIET_DB, SILENCE_DB
    peaks_db = np.maximum.reduceat(sounds.level_db, sounds.edges[:-1])
    frames[sounds.each_frame(peaks_db < speech_db - QUIET_DB) & ~spoken] = Verdict.PAUSE
    loud = (frames == Verdict.PAUSE) & (sounds.level_db > loud_db)
    starts, stops = runs(loud)
    lasting = np.repeat(stops - starts > NOISE_S * FRAMES_PER_SECOND, stops - starts)
    frames[loud & lasting] = Verdict.NOISE
    return frames
