"""Writing audio: WAV by itself, other PCM through soundfile, and the rest through PyAV."""
