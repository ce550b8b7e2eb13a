# One analyser, and the renderers that make voices from its frames.
