"""The presets that ship with pyvt: each JSON file in this folder."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from pyvt._checks import shown
from pyvt.processors.base import Processor
from pyvt.processors.presets import load_preset
from pyvt.processors.scales import plain_name


class Characters(Mapping[str, Processor]):
    """Maps each character's name to a fresh processor, which is yours to change.

    Examples
    --------
    >>> beeping = pyvt.characters["robot"](audio, 48_000)
    """

    def __init__(self) -> None:
        self._paths = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.json"))}

    def __getitem__(self, name: str) -> Processor:
        if not isinstance(name, str) or plain_name(name) not in self._paths:
            raise KeyError(f"the characters are {', '.join(self)}, not {shown(name)}")
        return load_preset(self._paths[plain_name(name)])

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __repr__(self) -> str:
        return f"<characters: {', '.join(self)}>"


characters = Characters()
