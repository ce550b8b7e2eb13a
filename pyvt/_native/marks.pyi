from typing import final

@final
class Marker:
    def __init__(self, *args: object) -> None: ...  # only native code makes one
