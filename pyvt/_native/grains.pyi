from typing import final

@final
class Synthesiser: ...
