"""The release. It is apart so that any module can import it."""

VERSION = "0.1.0"
