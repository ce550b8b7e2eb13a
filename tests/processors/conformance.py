"""The contract of a processor. Each check takes a processor of its own, a rate and channels."""

import copy
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from numbers import Real

import numpy as np
from numpy.testing import assert_array_equal
from scipy.ndimage import uniform_filter1d
from scipy.signal import correlate

import pyvt
from tests.processors.signals import decibels, hum, in_blocks, noise, roughness, speech

NEUTRAL = {"semitones": 0, "range_ratio": 1, "ratio": 1, "amount": 0}
NEUTRAL |= {"f0_hz": 0, "steps": 0, "growl": 0}
MOST_GAIN = 10  # of peaks: moving harmonics onto formants, or lining up their phases, raises them
CLICK = 3  # times the largest step that any steady setting makes


def leaves(processor):
    return list(processor._leaves())


def parameters(processor):
    """The owner, name and bounds of each numeric parameter."""
    return [
        (leaf, name, getattr(type(leaf), name).low, getattr(type(leaf), name).high)
        for leaf in leaves(processor)
        for name in leaf._slots
    ]


def turn(leaf, name, value):
    """Set a parameter as a host's knob does: a number may stand for a key or a scale."""
    is_number = isinstance(value, Real)
    setattr(leaf, name, getattr(type(leaf), name).decode(value) if is_number else value)


def neutralised(processor):
    twin = copy.deepcopy(processor)
    for leaf, name, _, _ in parameters(twin):
        turn(leaf, name, NEUTRAL.get(name, getattr(leaf, name)))
    for leaf in leaves(twin):
        if hasattr(leaf, "to_hz"):
            leaf.to_hz = leaf.from_hz
    return twin


def most_gain(processor):
    boosts = [max(getattr(leaf, "gain_db", 0), 0) for leaf in leaves(processor)]
    return MOST_GAIN * 10 ** (sum(boosts) / 20)


def check_cuts_change_no_bit(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)
    cuttings = [[len(audio)], [128], [1, 0, 2, 15, 0, 17, 1021, 64, 4099]]
    streams = [processor.stream(sample_rate, channels) for _ in cuttings]
    for part in np.split(audio, [len(audio) * 2 // 3]):
        whole, *others = (in_blocks(s, part, c) for s, c in zip(streams, cuttings, strict=True))
        assert whole.shape == part.shape
        for other in others:
            assert_array_equal(other, whole)
        for leaf, name, low, high in parameters(processor):  # the second part starts with ramps
            turn(leaf, name, 0.3 * low + 0.7 * high)


def check_offline_equals_streamed(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)
    for latency_ms in (40, 75):
        stream = processor.stream(sample_rate, channels, latency_ms=latency_ms)
        assert stream.latency <= latency_ms * sample_rate / 1000
        live = np.concatenate([in_blocks(stream, audio, [480]), stream.flush()])
        offline = processor(audio, sample_rate, latency_ms=latency_ms)
        assert_array_equal(live[stream.latency :], offline, strict=True)


def check_reset_makes_it_new(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)
    stream = processor.stream(sample_rate, channels)
    stream.process(3 * audio[: sample_rate // 4])
    for leaf, name, low, high in parameters(processor):
        turn(leaf, name, 0.4 * low + 0.6 * high)
    stream.process(audio[sample_rate // 4 :][:77])  # stop within a ramp, a hop and a period
    stream.reset()
    assert_array_equal(
        stream.process(audio), processor.stream(sample_rate, channels).process(audio)
    )


def check_delay_equals_latency(processor, sample_rate, channels):
    stream = neutralised(processor).stream(sample_rate, channels)
    audio = noise(sample_rate // 2, channels)
    match = abs(correlate(stream.process(audio)[:, -1], audio[:, -1]))
    lags = np.flatnonzero(match > match.max() / 4) - (len(audio) - 1)
    assert lags.tolist() == [stream.latency]

    # A changed voice has another waveform, but it starts and stops at the same times.
    changed = processor.stream(sample_rate, channels)
    assert changed.latency == stream.latency
    audio = speech(sample_rate, channels)
    before, after = (
        uniform_filter1d(abs(frames[:, 0]), sample_rate // 50)
        for frames in (audio, np.concatenate([changed.process(audio), changed.flush()]))
    )
    # Only whether there is sound counts: a voice has its own contour of loudness.
    before, after = (np.minimum(level, level.max() / 10) for level in (before, after))
    lag = correlate(after, before).argmax() - (len(audio) - 1)
    assert abs(lag - changed.latency) <= 0.010 * sample_rate


def check_input_is_untouched(processor, sample_rate, channels):
    audio = speech(sample_rate, channels).copy()
    processor.stream(sample_rate, channels).process(audio)
    processor(audio, sample_rate)
    assert_array_equal(audio, speech(sample_rate, channels))


def check_out_is_written_exactly(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)[: sample_rate // 4 + 1]
    margin = 64
    room = np.full((len(audio) + 2 * margin, channels), np.nan, np.float32)
    out = room[margin:-margin]
    assert processor.stream(sample_rate, channels).process(audio, out=out) is out
    assert_array_equal(out, processor.stream(sample_rate, channels).process(audio))
    assert np.isnan(room[:margin]).all()
    assert np.isnan(room[-margin:]).all()


def check_in_place_equals_out_of_place(processor, sample_rate, channels):
    audio = speech(sample_rate, channels).copy()
    expected = processor.stream(sample_rate, channels).process(audio)
    processor.stream(sample_rate, channels).process(audio, out=audio)
    assert_array_equal(audio, expected)


def hostile_signals(sample_rate, channels):
    loud = noise(sample_rate // 5, channels, level=1)
    silence = np.zeros_like(loud)
    impulses = silence.copy()
    impulses[:: sample_rate // 23] = 1
    spoilt = speech(sample_rate, channels)[: len(loud)].copy()
    spoilt[::97], spoilt[1::89], spoilt[2::83] = np.nan, np.inf, -np.inf
    return {
        "silence": silence,
        "DC": silence + 1,
        "impulses": impulses,
        "full-scale noise": loud,
        "denormals": loud * np.float32(1e-39),
        "NaN": silence + np.nan,
        "speech with NaN and infinity": spoilt,
        "the largest floats": loud * np.finfo(np.float32).max,
    }


def check_any_samples_give_bounded_output(processor, sample_rate, channels):
    for name, audio in hostile_signals(sample_rate, channels).items():
        stream = processor.stream(sample_rate, channels)
        result = np.concatenate([stream.process(audio), stream.flush()])
        peak = min(abs(np.nan_to_num(audio, posinf=0, neginf=0)).max(), 2.0**32)
        assert abs(result).max() <= most_gain(processor) * peak + 1e-6, name


def check_it_recovers(processor, sample_rate, channels):
    audio = np.tile(speech(sample_rate, channels), (2, 1))
    expected = processor.stream(sample_rate, channels).process(audio)[sample_rate:]
    for name, hostile in hostile_signals(sample_rate, channels).items():
        stream = processor.stream(sample_rate, channels)
        stream.process(hostile)
        assert abs(decibels(stream.process(audio)[sample_rate:]) - decibels(expected)) < 3, name


def check_any_parameters_give_bounded_output(processor, sample_rate, channels):
    audio = speech(sample_rate, channels, f0=60)[: sample_rate // 2]
    settings = parameters(processor)
    random = np.random.default_rng(1)
    corners, within = random.integers(0, 2, (3, len(settings))), random.random((3, len(settings)))
    for places in [[0] * len(settings), [1] * len(settings), *corners, *within]:
        for (leaf, name, low, high), place in zip(settings, places, strict=True):
            turn(leaf, name, (1 - place) * low + place * high)
        result = processor.stream(sample_rate, channels).process(audio)
        assert abs(result).max() <= most_gain(processor) * abs(audio).max(), processor


def check_changes_dont_click(processor, sample_rate, channels):
    audio = hum(sample_rate, channels)
    settled = sample_rate // 4
    for leaf, name, low, high in parameters(processor):
        start = getattr(leaf, name)
        steady = []
        for value in [*np.linspace(low, high, 5), start]:
            turn(leaf, name, value)
            result = processor.stream(sample_rate, channels).process(audio[: 2 * settled])
            steady.append(roughness(result[settled:]))
        stream = processor.stream(sample_rate, channels)
        results = [stream.process(audio[:settled])[-1:]]
        values = [low, high, start, high, low, start]
        with ThreadPoolExecutor(1) as other_thread:
            for value, part in zip(values, np.array_split(audio[settled:], 6), strict=True):
                other_thread.submit(turn, leaf, name, value).result()
                results.append(stream.process(part))
        assert roughness(np.concatenate(results)) <= CLICK * max(steady), name


def check_changes_reach_the_stream(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)
    for leaf, name, low, high in parameters(processor):
        start = getattr(leaf, name)
        for value in (low, high):
            stream = processor.stream(sample_rate, channels)
            stream.process(audio[: sample_rate // 4])
            turn(leaf, name, value)
            moved = stream.process(audio[sample_rate // 4 :])
            turn(leaf, name, start)
            unmoved = processor.stream(sample_rate, channels).process(audio)[sample_rate // 4 :]
            if not np.array_equal(moved, unmoved):
                break
        else:
            raise AssertionError(f"{name} changed nothing")


def check_racing_changes_do_no_harm(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)
    stream = processor.stream(sample_rate, channels)
    settings, random = parameters(processor), np.random.default_rng(2)
    for leaf, name, _, high in settings:
        turn(leaf, name, high)
    bound = most_gain(processor) * abs(audio).max()
    started, finished = threading.Event(), threading.Event()

    def turn_knobs():
        while not finished.wait(1e-4):
            for leaf, name, low, high in settings:
                turn(leaf, name, random.uniform(low, high))
            started.set()

    with ThreadPoolExecutor(1) as other_thread:
        turning = other_thread.submit(turn_knobs)
        try:
            assert started.wait(60)
            result = in_blocks(stream, audio, [sample_rate // 200])
        finally:
            finished.set()
    turning.result()
    assert abs(result).max() <= bound


def check_a_second_thread_gets_an_error(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)[: sample_rate // 4]
    refusals = []

    def intrude(block, _):
        with ThreadPoolExecutor(1) as other_thread:
            refusals.append(other_thread.submit(stream.process, block).exception())
            refusals.append(other_thread.submit(stream.reset).exception())
        return block

    chain = copy.copy(processor) if isinstance(processor, pyvt.Chain) else pyvt.Chain([processor])
    chain.append(pyvt.Function(intrude))
    stream = chain.stream(sample_rate, channels)
    assert_array_equal(
        stream.process(audio), processor.stream(sample_rate, channels).process(audio)
    )
    assert [isinstance(refusal, pyvt.Error) for refusal in refusals] == [True, True]


def check_calls_keep_no_state(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)
    expected = processor(audio, sample_rate)
    assert expected.dtype == np.float32
    assert expected.shape == (round(len(audio) / getattr(processor, "speed", 1)), channels)
    with ThreadPoolExecutor(2) as threads:
        for result in threads.map(processor, [audio] * 2, [sample_rate] * 2):
            assert_array_equal(result, expected)


def check_blocks_equal_a_call(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)
    blocks = np.split(audio, [0, 1, 300, 300, 5000])
    results = list(processor.process_blocks(blocks, sample_rate))
    assert_array_equal(np.concatenate(results), processor(audio, sample_rate))


def check_copies_are_equal_and_apart(processor, sample_rate, channels):
    audio = speech(sample_rate, channels)[: sample_rate // 2]
    expected, described = processor(audio, sample_rate), repr(processor)
    for twin in (copy.deepcopy(processor), pickle.loads(pickle.dumps(processor))):
        assert repr(twin) == described
        assert_array_equal(twin(audio, sample_rate), expected)
        for leaf, name, low, _ in parameters(twin):
            turn(leaf, name, low)
    assert repr(processor) == described


OFFLINE_CHECKS = [
    check_calls_keep_no_state,
    check_blocks_equal_a_call,
    check_copies_are_equal_and_apart,
]
CHECKS = [check for name, check in list(globals().items()) if name.startswith("check_")]
