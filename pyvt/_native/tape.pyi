from typing import final

@final
class Tape: ...
