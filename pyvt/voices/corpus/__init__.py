"""From recordings to aligned frames."""
