from pyvt._checks import Floats

def warp_spectra(
    spectra: Floats, from_hz: Floats, to_hz: Floats, top_hz: float, grid_hz: Floats | None
) -> tuple[Floats, bool]: ...
