from typing import final

@final
class Reshaper:
    def __init__(self, *args: object) -> None: ...  # only native code makes one
