"""Pitch, formants, envelopes and mel-cepstra of whole recordings."""

from pyvt.analysis._features import Envelope, MelCepstra, Pitch, envelope, mel_cepstra, pitch

__all__ = ["Envelope", "MelCepstra", "Pitch", "envelope", "mel_cepstra", "pitch"]
