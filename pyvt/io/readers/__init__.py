"""Sources of audio: one that soundfile decodes, and one that PyAV does."""
