"""The ways to train a voice that streams."""
