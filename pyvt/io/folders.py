"""Listing folders."""

import os
from pathlib import Path

from pyvt.io.atomic import file_errors
from pyvt.io.paths import is_folder


def is_hidden(path: Path) -> bool:
    return path.name.startswith(".")


def files_below(folder: Path, above: frozenset[Path] = frozenset()) -> list[Path]:
    """Everything in `folder` and its subfolders, in name order.

    A hidden or locked subfolder is listed but not entered. Links are followed, except back into
    `above`.
    """
    with file_errors("list", folder):
        above |= {folder.resolve()}
        found = []
        for path in sorted(folder.iterdir()):
            if is_hidden(path) or not is_folder(path) or not os.access(path, os.R_OK | os.X_OK):
                found.append(path)
            elif path.resolve() not in above:
                found += files_below(path, above)
    return found
