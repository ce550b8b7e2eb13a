"""The errors that a user can cause. Each message names the cause and the remedy."""


class Error(Exception):
    """The base of every error that pyvt raises."""


class InvalidValueError(Error, ValueError):
    """An argument has the wrong shape, type or range."""


class FileError(Error):
    """An audio file, a voice or a preset can't be read or written."""


class DamagedError(FileError):
    """An audio file is cut short, or has lost something in the middle."""


class TrainingError(Error, ValueError):
    """The recordings can't make a voice."""


class MissingExtraError(Error, ImportError):
    """A feature needs an optional package."""
