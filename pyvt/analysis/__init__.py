"""Pitch, formants, envelopes, mel-cepstra and content of whole recordings."""

from pyvt.analysis._content import Content, content
from pyvt.analysis._features import Envelope, MelCepstra, Pitch, envelope, mel_cepstra, pitch
from pyvt.analysis._formants import Formants, formants

__all__ = [
    "Content",
    "Envelope",
    "Formants",
    "MelCepstra",
    "Pitch",
    "content",
    "envelope",
    "formants",
    "mel_cepstra",
    "pitch",
]
