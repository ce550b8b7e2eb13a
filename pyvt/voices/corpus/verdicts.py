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

# Two logistic regressions, which give ln of the odds. An example is the mean cues of four sounds in
# a row, about 1.5 s, weighed by that length. The two classes weigh the same, the standardised
# weights had a ridge of 8, a cue of weight 0 wasn't offered, and the results are rounded.
# - For both: 12 s of each of 251 LibriSpeech train-clean readers and 15 s of 63 speechocean762
#   speakers. Then 30 to 50 of those readers each: with 0.3 to 0.8 s of echo, 6 semitones up, over
#   pink noise at -20 dB, at 8 kHz, compressed, and from 300 to 3400 Hz.
# - For SPEECH too: over noise at -10 dB, over music at -20 dB, and in a noisy, echoing room.
# - Against SPEECH, 6 s each of: 200 random tunes on General MIDI instruments, some with chords and
#   drums; 120 on additive synthesisers; and 64 noises, hums, sirens and beeps.
# - Against CLARITY: 60 of the readers, with such tunes or recorded music at 0 and -6 dB.
SPEECH = Cues(-0.16, 4.3, 25.6, -3, 4, 2.9, -5.5, -0.13, 0), 3.3  # with a lean to speech
CLARITY = Cues(-0.76, 0, 15, 0, 0, 6.4, -24, -0.09, -0.15), -12.2
MOST_ODDS = -10, 6  # that one sound's cues can claim
EVIDENCE_S = 0.8  # of speaking, that give those odds once
CHANGE_COST = 6  # of a change of verdict where there is no pause
BEST, BEST_REACH = 90, 6  # the best tenth: a percentile, of means over so many sounds either way
# Slow and level or clipped speech is near the line from end to end, and most music far below.
# So if the mean odds are above the first of these, all are raised until the best reach the second.
DOUBTFUL, SURE = -3.5, 3
UNLIKELY = 1  # mean odds of what is kept, below which the user is warned
# Clarity is judged against the best, so that one noisy or echoing room is still used.
CLARITY_MARGIN = 3.7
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
    spoken = _spoken(voicing)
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


def are_unlikely(recordings: Sequence[Sounds], verdicts: Sequence[Verdicts]) -> bool:
    """Whether what was taken for speech only just passed."""
    kept = Voicing.of(recordings, [frames == Verdict.SPEECH for frames in verdicts])
    return bool(np.average(_odds(kept, *SPEECH), weights=kept.seconds) < UNLIKELY)


def _spoken(voicing: Voicing) -> Mask:
    odds = _odds(voicing, *SPEECH)
    if len(odds) and np.average(odds, weights=voicing.seconds) > DOUBTFUL:
        odds += max(0, SURE - _best(odds))
    return _holds(odds, voicing)


def _best(odds: Doubles) -> float:
    return float(np.percentile(around(odds, BEST_REACH).mean(axis=0), BEST))


def _clear(voicing: Voicing, reference: Mask, bounds: tuple[float, float]) -> Mask:
    """Which sounds are nearly as clear as the clearest of `reference`."""
    clarity = _odds(voicing, *CLARITY)
    asked = np.clip(_best(clarity[reference]) - CLARITY_MARGIN, *bounds)
    return _holds(clarity - asked, voicing)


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
