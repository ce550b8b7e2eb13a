"""Processors, and the streams that run them."""
