from typing import final

@final
class Marker: ...
