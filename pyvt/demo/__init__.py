"""A small corpus of synthetic speech: two speakers who read the same sentences.

Alice is the Piper voice en_US-ljspeech-medium, and Bob is en_US-john-medium, both from
rhasspy/piper-voices. Line n of sentences.txt is the text of each file numbered n.
tools/make_demo_corpus.py makes the files.

Examples
--------
>>> from pyvt import demo
>>> voice = pyvt.learn(demo.BOB)
>>> audio, sample_rate = pyvt.read(demo.HELD_OUT_ALICE / demo.SENTENCE)
"""

from pathlib import Path

FOLDER = Path(__file__).parent
# Folders to learn from, or to train on.
ALICE, BOB = FOLDER / "alice", FOLDER / "bob"
# Folders of other sentences, to test on.
HELD_OUT_ALICE, HELD_OUT_BOB = FOLDER / "held-out" / "alice", FOLDER / "held-out" / "bob"
# The held-out file that `pyvt demo` converts.
SENTENCE = "28.ogg"
