from typing import final

@final
class Filter:
    def __init__(self, *args: object) -> None: ...  # only native code makes one
