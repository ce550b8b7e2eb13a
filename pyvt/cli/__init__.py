"""The command line. `pyvt NAME` is the click command called NAME in the module pyvt.cli.NAME."""

import atexit
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from pyvt._version import VERSION
from pyvt.cli.messages import complain
from pyvt.cli.progress import is_working
from pyvt.errors import Error
from pyvt.io.atomic import without_drafts

# In the order of the help page. Each module is imported only when its command is needed.
COMMANDS = [
    "demo",
    "learn",
    "train",
    "convert",
    "apply",
    "live",
    "audition",
    "calibrate",
    "export",
    "evaluate",
    "listen",
    "papers",
    "info",
]
# The status that shells give a program stopped by Ctrl-C.
INTERRUPTED = 128 + signal.SIGINT


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"pyvt.cli.{cmd_name}"), cmd_name)
        return command


@click.group("pyvt", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="pyvt")
def group() -> None:
    """Convert one speaker's voice into another's, or change pitch, formants and gender.

    \b
    Example:
      pyvt learn bob-podcast.m4a -o bob.pyvt
      pyvt convert bob.pyvt me.wav -o as-bob.wav
    """


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run a command and exit: 0 for success, 1 for an error, 2 for bad usage, 130 for Ctrl-C."""
    atexit.register(gc.freeze)  # A last collection would take a twentieth of a short command.
    for stop in signal.SIGTERM, signal.SIGHUP:  # As for Ctrl-C, so that drafts are removed.
        if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, signal.default_int_handler)
    try:
        sys.exit(_run(args))
    finally:
        if is_working():  # It was interrupted, and may be deep in a call that can't be.
            with without_drafts():
                os._exit(INTERRUPTED)


def _run(args: Sequence[str] | None) -> int:
    try:
        status = group.main(args, "pyvt", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = error.exit_code
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f" (see {context.command_path} --help)" if context else ""
        complain(" ".join(error.format_message().split()) + hint)
        status = error.exit_code
    except click.Abort:
        complain("interrupted")
        status = INTERRUPTED
    except (Error, OSError) as error:
        complain(error)
        status = 1
    except MemoryError:
        complain("out of memory: try shorter recordings, or fewer at once")
        status = 1
    return int(status or 0)
