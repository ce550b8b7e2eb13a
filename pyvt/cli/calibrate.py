from pathlib import Path

import click

import pyvt
from pyvt.cli.messages import say
from pyvt.cli.options import PATH
from pyvt.cli.outputs import check_output
from pyvt.cli.progress import interruptibly


@click.command()
@click.argument("recordings", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", required=True, type=PATH, metavar="FILE", help="The file to make.")
def calibrate(recordings: tuple[Path, ...], output: Path) -> None:
    """Measure a speaker, for --speaker.

    RECORDINGS are a folder or files with a few sentences in their ordinary voice. Effects are then
    right from the first word, and never drift.

    \b
    Example:
      pyvt calibrate me.wav -o me.json
      pyvt live --gender female --speaker me.json
    """
    check_output(output, recordings, "a speaker", pyvt.Speaker.load)
    speaker = interruptibly(lambda: pyvt.calibrate(recordings if recordings[1:] else recordings[0]))
    speaker.save(output)
    say(f"pitch: {speaker.pitch_hz:.0f} Hz", f"Wrote {output}")
