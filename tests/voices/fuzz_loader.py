"""Fuzz the voice loader: a file either raises `pyvt.FileError`, or converts to finite audio.

    pip install atheris
    python tests/voices/fuzz_loader.py -max_total_time=120

A zip's checksums stop nearly every random change. So the fuzzer's bytes are a list of edits, to a
real voice's packed bytes, to one member before it is packed, or to values in its header and arrays.
"""

import copy
import io
import sys
import zipfile

import atheris
import numpy as np

with atheris.instrument_imports(include=["pyvt"]):
    import pyvt
    from pyvt import demo
    from pyvt.voices import archive
    from pyvt.voices.training import METHODS

ODD_NUMBERS = [0, -1, 1, 2, 1e-30, 1e30, -1e30, 1e300, 2**31, 10**400]
ODD_VALUES = [*ODD_NUMBERS, None, True, "", "gmm", "lsp", [], [[]], [1, "a"], {}, {"a": 1}]
SPEECH, RATE = pyvt.read(demo.HELD_OUT_ALICE / demo.SENTENCE)
KINDS = dict.fromkeys(METHODS.values())
SETTINGS = [kind() for kind in KINDS] + [kind.paper() for kind in KINDS if hasattr(kind, "paper")]
VOICES = [
    pyvt.train(demo.ALICE / "01.ogg", demo.BOB / "01.ogg", method=method).to_bytes()
    for method in SETTINGS
] + [pyvt.learn(demo.BOB / "01.ogg").to_bytes()]


def splice(content, choices):
    start = choices.ConsumeIntInRange(0, len(content))
    end = start + choices.ConsumeIntInRange(0, 8)
    return content[:start] + choices.ConsumeBytes(choices.ConsumeIntInRange(0, 8)) + content[end:]


def edit_member(voice, choices):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(voice)) as old, zipfile.ZipFile(packed, "w") as new:
        chosen = choices.PickValueInList(old.namelist())
        for name in old.namelist():
            new.writestr(
                name, splice(old.read(name), choices) if name == chosen else old.read(name)
            )
    return packed.getvalue()


def edit_header(voice, choices):
    header, arrays = archive.loads(voice)
    node = header
    while True:
        key = choices.PickValueInList(list(node if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and choices.ConsumeBool()):
            break
        node = node[key]
    if choices.ConsumeBool():
        del node[key]
    else:
        node[key] = copy.deepcopy(choices.PickValueInList(ODD_VALUES))
    return archive.dumps(header, arrays)


def edit_array(voice, choices):
    header, arrays = archive.loads(voice)
    name = choices.PickValueInList(sorted(arrays))
    array = np.atleast_1d(arrays.pop(name)).astype(float)
    number = choices.PickValueInList([*ODD_NUMBERS[:-1], np.nan, np.inf])
    spiked = array.copy()
    spiked.flat[choices.ConsumeIntInRange(0, array.size - 1)] = number
    with np.errstate(all="ignore"):
        edits = [spiked, array * number, array[:0], array[1:], array[..., 1:], array[0], array.T]
    if edit := choices.PickValueInList([[], *([edit] for edit in edits)]):
        arrays[name] = edit[0]
    return archive.dumps(header, arrays)


def try_one(data):
    choices = atheris.FuzzedDataProvider(data)
    edit = choices.PickValueInList([splice, edit_member, edit_header, edit_array])
    content = edit(choices.PickValueInList(VOICES), choices)
    try:
        voice = pyvt.Voice.from_bytes(content)
    except pyvt.FileError:
        return
    assert str(voice.report)
    assert np.isfinite(pyvt.Convert(voice)(SPEECH[: RATE // 2], RATE)).all()


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
