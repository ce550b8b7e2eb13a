from typing import final

@final
class Synthesiser:
    def __init__(self, *args: object) -> None: ...  # only native code makes one
