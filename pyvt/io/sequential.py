"""A sound file that is read from start to end. It is apart so that soundfile loads lazily."""

import soundfile


class SequentialFile(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after each read of a seekable file, which garbles an MP3's next frames."""

    def seekable(self) -> bool:
        return False
