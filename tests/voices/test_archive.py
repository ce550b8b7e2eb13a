import io
import json
import zipfile

import numpy as np
import pytest

import pyvt
from pyvt.voices import archive

HEADER = {"method": "gmm", "names": ["é", 1.5]}
ARRAYS = {"means": np.arange(6, dtype="f4").reshape(2, 3).T, "count": np.array(3)}
STAMP = json.dumps({"format": archive.FORMAT, "version": 1})


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return packed.getvalue()


def npy(descr, shape):
    file = io.BytesIO()
    description = {"descr": descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, description)
    return file.getvalue() + bytes(8)


def assert_original(header, arrays):
    assert header == HEADER
    for name, array in arrays.items():
        np.testing.assert_array_equal(array, ARRAYS[name], strict=True)


def test_round_trip_and_numpy_reads_it(tmp_path):
    archive.save(tmp_path / "a.pyvt", HEADER, ARRAYS)
    header, arrays = archive.load(tmp_path / "a.pyvt")
    assert arrays.keys() == ARRAYS.keys()
    assert_original(header, arrays)
    with np.load(tmp_path / "a.pyvt") as file:
        np.testing.assert_array_equal(file["means"], ARRAYS["means"])


def test_bytes_depend_on_the_content_alone():
    data = archive.dumps(HEADER, ARRAYS)
    assert data == archive.dumps(dict(reversed(HEADER.items())), dict(reversed(ARRAYS.items())))
    assert {entry.date_time[0] for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()} == {1980}


def test_every_truncation_is_refused():
    data = archive.dumps(HEADER, ARRAYS)
    for size in range(len(data)):
        with pytest.raises(pyvt.FileError, match="damaged"):
            archive.loads(data[:size])


def test_no_changed_byte_gives_other_values():
    data = archive.dumps(HEADER, ARRAYS)
    for i in range(len(data)):
        try:
            loaded = archive.loads(data[:i] + bytes([data[i] ^ 0x55]) + data[i + 1 :])
        except pyvt.FileError:
            continue
        assert_original(*loaded)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"header.json": STAMP.replace("1", str(archive.VERSION + 1))}, "newer pyvt"),
        ({"header.json": "[]"}, "another format"),
        ({"header.json": "[" * 100_000}, "damaged"),
        ({"a.npy": npy("<f8", (1,))}, "header.json"),
        ({"header.json": STAMP, "a.npy": npy("|O", (1,))}, "not real numbers"),
        ({"header.json": STAMP, "a.npy": npy("<f8", (10**6, 10**6))}, "doesn't match its shape"),
    ],
)
def test_foreign_contents_are_refused(members, message):
    with pytest.raises(pyvt.FileError, match=message):
        archive.loads(zipped(members))


def test_sizes_are_checked_before_unpacking(monkeypatch, tmp_path):
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    with pytest.raises(pyvt.FileError, match="unpacks to over"):
        archive.loads(zipped({"header.json": STAMP, "a.npy": bytes(2000)}))
    with pytest.raises(pyvt.FileError, match="neither stored nor deflated"):
        archive.loads(zipped({"header.json": STAMP}, zipfile.ZIP_BZIP2))
    (tmp_path / "big").write_bytes(bytes(2000))
    with pytest.raises(pyvt.FileError, match="it is over"):
        archive.load(tmp_path / "big")
