"""The command line. `pyvt NAME` is the click command called NAME in the module pyvt.cli.NAME."""

import importlib
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn
from unicodedata import category

import click

import pyvt

# In the order of the help page. Each module is imported only when its command is needed.
COMMANDS = ["demo", "train", "convert", "apply", "live", "evaluate", "listen", "papers", "info"]
# The status that shells give a program stopped by Ctrl-C.
INTERRUPTED = 128 + signal.SIGINT
# Unicode's controls, bytes that aren't text, and line and paragraph breaks.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"pyvt.cli.{cmd_name}"), cmd_name)
        return command


@click.group("pyvt", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(pyvt.__version__, prog_name="pyvt")
def group() -> None:
    """Convert one speaker's voice into another's, or change pitch, formants and gender.

    \b
    Example:
      pyvt train alice/ bob/ -o bob.pyvt
      pyvt convert bob.pyvt me.wav -o as-bob.wav
    """


def say(*lines: str) -> None:
    """Print lines on standard output."""
    for line in lines:
        print(_plain(line))


def complain(message: object) -> None:
    """Print an error as one line on standard error."""
    print(f"pyvt: {_plain(str(message))}", file=sys.stderr)


def _plain(text: str) -> str:
    """`text` with control characters as escapes: a file's name must not steer the terminal."""
    return "".join(ascii(c)[1:-1] if category(c) in _UNPRINTABLE else c for c in text)


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run a command and exit: 0 for success, 1 for an error, 2 for bad usage, 130 for Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that drafts are removed.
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
    except (pyvt.Error, OSError) as error:
        complain(error)
        status = 1
    except MemoryError:
        complain("out of memory: try shorter recordings or fewer --jobs")
        status = 1
    sys.exit(status or 0)
