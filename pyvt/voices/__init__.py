"""Trained voices: the corpus that they learn from, the methods, and their files."""
