"""For each check of the contract, a processor that fails it."""

import contextlib
import itertools

import numpy as np

import pyvt
from tests.processors import conformance


class DependsOnCuts(pyvt.Processor):
    def open(self, sample_rate, channels):
        return lambda block: block - block.mean()


class LivelierOffline(pyvt.Gain):
    def __call__(self, *args, **options):
        return 1.001 * super().__call__(*args, **options)


class Remembers(pyvt.Processor):
    """Its state outlives a reset and a call."""

    def __init__(self):
        self.blocks = itertools.count(1)

    def open(self, sample_rate, channels):
        return lambda block: block / next(self.blocks)


class Delay(pyvt.Processor):
    """Sound only if it declares as many frames as it delays."""

    def __init__(self, frames, declared):
        self.frames, self.declared = frames, declared

    def fixed_latency(self, sample_rate):
        return self.declared

    def open(self, sample_rate, channels):
        line = np.zeros((self.frames, channels), np.float32)

        def process(block):
            nonlocal line
            result, line = np.split(np.concatenate([line, block]), [len(block)])
            return result

        return process


class NeverForgets(pyvt.Processor):
    def open(self, sample_rate, channels):
        peaks = [1.0]

        def process(block):
            peaks.append(abs(block).max())
            return block / max(peaks)

        return process


class Jumps(pyvt.Processor):
    level = pyvt.Parameter(0, 1)

    def __init__(self, level=0.5):
        self.level = level

    def open(self, sample_rate, channels):
        return lambda block: block * self.level


class HasAPole(Jumps):
    def open(self, sample_rate, channels):
        return lambda block: block / (1 + 1e-6 - self.level)


class Deaf(Jumps):
    def open(self, sample_rate, channels):
        level = self.level
        return lambda block: block * level


class BurstsWhenMoved(Jumps):
    def open(self, sample_rate, channels):
        first = self.level
        return lambda block: block * (1 if self.level == first else 1000)


class ForgetsItsLevel(Jumps):
    def __reduce__(self):
        return type(self), ()


class WithStream(pyvt.Chain):
    """A gain whose streams call `process(sound_process, block, out)`."""

    def __init__(self, process):
        super().__init__([pyvt.Gain(-6)])
        self.broken_process = process

    def stream(self, *args, **options):
        stream = super().stream(*args, **options)
        sound = stream.process
        stream.process = lambda block, out=None: self.broken_process(sound, block, out)
        return stream


def overwrites_input(process, block, out):
    return process(block, block)


def skips_the_last_frame(process, block, out):
    if out is None:
        return process(block)
    process(block[:-1], out[:-1])
    return out


def writes_past_the_end(process, block, out):
    if out is not None:
        out.base[-1] = 0
    return process(block, out)


def clears_out_first(process, block, out):
    if out is not None:
        out[:] = 0
    return process(block, out)


def lets_anyone_in(process, block, out):
    with contextlib.suppress(pyvt.Error):
        return process(block, out)


BROKEN = [
    (conformance.check_cuts_change_no_bit, DependsOnCuts()),
    (conformance.check_offline_equals_streamed, LivelierOffline()),
    (conformance.check_reset_makes_it_new, Remembers()),
    (conformance.check_delay_equals_latency, Delay(100, declared=99)),
    (conformance.check_delay_equals_latency, pyvt.Mix([pyvt.Gain(), Delay(5, declared=0)])),
    (conformance.check_input_is_untouched, WithStream(overwrites_input)),
    (conformance.check_out_is_written_exactly, WithStream(skips_the_last_frame)),
    (conformance.check_out_is_written_exactly, WithStream(writes_past_the_end)),
    (conformance.check_in_place_equals_out_of_place, WithStream(clears_out_first)),
    (conformance.check_any_samples_give_bounded_output, pyvt.Function(lambda b, _: b + 1e-3)),
    (conformance.check_it_recovers, NeverForgets()),
    (conformance.check_any_parameters_give_bounded_output, HasAPole()),
    (conformance.check_changes_dont_click, Jumps()),
    (conformance.check_changes_reach_the_stream, Deaf()),
    (conformance.check_racing_changes_do_no_harm, BurstsWhenMoved()),
    (conformance.check_a_second_thread_gets_an_error, WithStream(lets_anyone_in)),
    (conformance.check_calls_keep_no_state, Remembers()),
    (conformance.check_blocks_equal_a_call, DependsOnCuts()),
    (conformance.check_copies_are_equal_and_apart, ForgetsItsLevel(0.25)),
]
