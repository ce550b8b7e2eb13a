from typing import final

@final
class Filter: ...
