import itertools
from pathlib import Path

import click

import pyvt
from pyvt import demo as corpus
from pyvt.cli.messages import say
from pyvt.cli.progress import with_progress
from pyvt.io.atomic import file_errors


@click.command()
def demo() -> None:
    """Learn a built-in voice, and let another speaker say a sentence in it.

    It needs no input and no network, and writes into a new folder, pyvt-demo. The two speakers
    are synthetic.

    \b
    Example:
      pyvt demo
    """
    voice = with_progress(pyvt.learn, corpus.BOB)
    source, sample_rate = pyvt.read(corpus.HELD_OUT_ALICE / corpus.SENTENCE)
    target, _ = pyvt.read(corpus.HELD_OUT_BOB / corpus.SENTENCE)
    converted = pyvt.Chain([pyvt.Convert(voice), pyvt.Limiter()])(source, sample_rate)

    folder = _new_folder()
    say("Learned the voice of Bob, a synthetic speaker, from his recordings alone. Listen to:")
    for name, audio, what in [
        ("source.wav", source, "Alice, whom the voice has never heard"),
        ("converted.wav", converted, "that recording, converted to Bob"),
        ("target.wav", target, "Bob himself"),
    ]:
        pyvt.write(folder / name, audio, sample_rate)
        say(f"  {folder / name!s:28}{what}")
    voice.save(folder / "bob.pyvt")
    say(f"The voice is {folder / 'bob.pyvt'}")


def _new_folder() -> Path:
    names = (Path("pyvt-demo" if n == 1 else f"pyvt-demo-{n}") for n in itertools.count(1))
    folder = next(name for name in names if not name.exists())
    with file_errors("make", folder):
        folder.mkdir()
    return folder
