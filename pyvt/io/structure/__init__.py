"""Where the audio in a file lies, and whether it is all there.

Both decoding libraries trust a header's length, stop at the first of several joined files, or step
over a hole without a word. So a survey first walks the file's framing, and decodes nothing.
"""
