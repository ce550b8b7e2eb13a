LEVELS: tuple[str, ...]
LEVEL: str
