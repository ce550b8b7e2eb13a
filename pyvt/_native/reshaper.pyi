from typing import final

@final
class Reshaper: ...
