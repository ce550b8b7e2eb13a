from typing import final

@final
class Tape:
    def __init__(self, *args: object) -> None: ...  # only native code makes one
