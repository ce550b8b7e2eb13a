# The ways in.
