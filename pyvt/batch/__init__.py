"""Processing many files, here or on any executor."""

from pyvt.batch.job import Outcome
from pyvt.batch.run import process_files

__all__ = ["Outcome", "process_files"]
