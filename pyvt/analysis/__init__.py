"""Pitch, formants, envelopes and mel-cepstra of whole recordings."""

from pyvt.analysis._features import Envelope, MelCepstra, Pitch, envelope, mel_cepstra, pitch
from pyvt.analysis._formants import Formants, formants

__all__ = [
    "Envelope",
    "Formants",
    "MelCepstra",
    "Pitch",
    "envelope",
    "formants",
    "mel_cepstra",
    "pitch",
]
