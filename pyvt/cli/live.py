import contextlib
import os
import sys
import time
from types import ModuleType
from typing import Any

import click

import pyvt
from pyvt._checks import Floats
from pyvt._extras import import_extra
from pyvt.cli.effect_options import CURVES, effect_options
from pyvt.cli.effects import Effects
from pyvt.cli.messages import complain, say
from pyvt.cli.options import PATH, latency_option

REPORT_SECONDS = 0.5  # how often to look for dropouts: a bad patch takes few lines


def _device(context: click.Context, option: click.Parameter, text: str | None) -> int | str | None:
    return int(text) if text and text.isdecimal() else text


@click.command(epilog=CURVES)
@click.argument("voice", type=PATH, required=False)
@effect_options
@latency_option
@click.option("--list-devices", is_flag=True, help="Show the audio devices, and stop.")
@click.option(
    "--input", "microphone", callback=_device, metavar="DEVICE", help="A number or part of a name."
)
@click.option("--output", "speakers", callback=_device, metavar="DEVICE", help="The same.")
@click.option("--sample-rate", type=int, metavar="HZ", help="By default, the input device's.")
@click.option(
    "--buffer-ms",
    type=click.FloatRange(0, 1000, min_open=True),
    metavar="MS",
    help="The devices' buffers. Raise it if there are dropouts.",
)
def live(
    latency_ms: float | None,
    list_devices: bool,
    microphone: int | str | None,
    speakers: int | str | None,
    sample_rate: int | None,
    buffer_ms: float | None,
    **wanted: Any,
) -> None:
    """Play the microphone through a voice or effects, until Ctrl-C.

    Wear headphones: loudspeakers feed back. A limiter comes last, so nothing clips.

    \b
    Example:
      pyvt live bob.pyvt
      pyvt live --gender female --input USB --latency-ms 20
    """
    if list_devices:
        say(*(str(_sounddevice().query_devices()).splitlines() or ["there are no audio devices"]))
        return
    effects = Effects.taken_from(wanted)
    chain = effects.streaming_chain()
    effects.save(chain)
    chain.append(pyvt.Limiter())
    sounddevice = _sounddevice()
    try:
        source = sounddevice.query_devices(microphone, "input")
        sink = sounddevice.query_devices(speakers, "output")
    except (ValueError, sounddevice.PortAudioError) as error:
        raise pyvt.Error(
            f"can't find the audio device ({' '.join(str(error).split())}): "
            "choose --input and --output from pyvt live --list-devices"
        ) from error
    rate = source["default_samplerate"] if sample_rate is None else sample_rate
    stream = chain.stream(rate, latency_ms=latency_ms)
    try:
        _play(sounddevice, stream, source, sink, buffer_ms)
    except sounddevice.PortAudioError as error:
        raise pyvt.Error(
            f"can't run {source['name']} into {sink['name']} at {stream.sample_rate} Hz "
            f"({error}): try another --sample-rate, --input or --output"
        ) from error


def _sounddevice() -> ModuleType:
    try:
        return import_extra("sounddevice", "live")
    except OSError as error:
        raise pyvt.Error(
            f"{error}: install it, on Debian with apt install libportaudio2"
        ) from error


def _play(
    sounddevice: ModuleType,
    stream: pyvt.Stream,
    source: dict[str, Any],
    sink: dict[str, Any],
    buffer_ms: float | None,
) -> None:
    dropouts = reported = 0

    def callback(indata: Floats, outdata: Floats, frames: int, times: Any, status: Any) -> None:
        nonlocal dropouts
        dropouts += bool(status)
        outdata[:] = stream.process(indata)

    devices = sounddevice.Stream(
        stream.sample_rate,
        device=(source["index"], sink["index"]),
        channels=(1, min(2, sink["max_output_channels"])),  # one microphone, in both ears
        dtype="float32",
        latency="low" if buffer_ms is None else buffer_ms / 1000,
        callback=callback,
    )
    with devices, contextlib.suppress(KeyboardInterrupt):
        own, theirs = 1000 * stream.latency / stream.sample_rate, 1000 * sum(devices.latency)
        say(
            f"{source['name']} -> {sink['name']} at {stream.sample_rate} Hz; Ctrl-C stops",
            f"latency: {own + theirs:.1f} ms ({own:.1f} in pyvt, {theirs:.1f} in the devices)",
        )
        while devices.active:
            sys.stdout.flush()
            time.sleep(REPORT_SECONDS)
            if dropouts > reported:
                reported = dropouts
                say(f"dropouts so far: {reported}")
        complain("the audio device stopped: check that it is connected, and start again")
        os._exit(1)  # PortAudio hangs in closing a stream whose server has gone, even at exit
    say(f"stopped; dropouts: {dropouts}")
