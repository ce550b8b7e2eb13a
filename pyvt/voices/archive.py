"""The container of a voice file: a zip of header.json, one NAME.npy for each array, and core.bin.

`numpy.load` opens it. Files come from strangers, so nothing is unpickled, and every size is
checked before it is allocated. What the header and the arrays mean is for `Voice` to check.
"""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyvt._native import MAX_FILE_SIZE
from pyvt.errors import FileError
from pyvt.io.atomic import PathLike, as_path, atomic_write, file_errors

Header = dict[str, Any]
Arrays = dict[str, NDArray[Any]]

FORMAT = "pyvt-voice"
VERSION = 2  # version 1 is the same without CORE
CORE = "core.bin"  # among the arrays, as bytes
HEADER_NAME = "header.json"
MAX_BYTES = MAX_FILE_SIZE  # packed or unpacked
# Bytes: parsed JSON takes many times its size.
MAX_HEADER_BYTES = 16 << 20


def dumps(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """The file's bytes, which depend on nothing else. It adds "format" and "version"."""
    stamped = {**header, "format": FORMAT, "version": VERSION if CORE in arrays else 1}
    members = {HEADER_NAME: json.dumps(stamped, indent=1, sort_keys=True, allow_nan=False).encode()}
    for name in sorted(arrays.keys() - {CORE}):
        member = io.BytesIO()
        np.save(member, np.asarray(arrays[name], order="C"), allow_pickle=False)
        members[f"{name}.npy"] = member.getvalue()
    if CORE in arrays:
        members[CORE] = arrays[CORE].tobytes()
    return zipped(members)


def zipped(members: Mapping[str, bytes]) -> bytes:
    """Uncompressed, as the core needs them."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name)  # Dated 1980, not now.
            entry.create_system, entry.external_attr = 3, 0o644 << 16  # Unix, on any system.
            archive.writestr(entry, content)
    return packed.getvalue()


def loads(data: bytes, name: PathLike = "this voice") -> tuple[Header, Arrays]:
    """What `dumps` was given. Any fault is a `FileError` about `name`."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to over {MAX_BYTES >> 20} MB")
            header = _header(_unpack(archive, HEADER_NAME, MAX_HEADER_BYTES), name)
            arrays = {
                member.removesuffix(".npy"): _array(_unpack(archive, member, MAX_BYTES))
                for member in archive.namelist()
                if member.endswith(".npy")
            }
            if CORE in archive.namelist():
                arrays[CORE] = np.frombuffer(_unpack(archive, CORE, MAX_BYTES), np.uint8)
            return header, arrays
    except FileError:
        raise
    except Exception as error:  # zipfile, json and NumPy raise a dozen kinds over bad bytes.
        raise damaged(name, error) from error


def save(path: PathLike, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    with atomic_write(path) as draft:
        draft.write_bytes(dumps(header, arrays))


def load(path: PathLike) -> tuple[Header, Arrays]:
    with file_errors("read", path), as_path(path).open("rb") as file:
        size = file.seek(0, io.SEEK_END)
        if size > MAX_BYTES:
            raise damaged(path, f"it is over {MAX_BYTES >> 20} MB")
        file.seek(0)
        return loads(file.read(size), path)


def damaged(name: PathLike, cause: object) -> FileError:
    """The one error for a file that isn't a sound voice."""
    return FileError(
        f"{name} is not a pyvt voice, or is damaged ({cause!s:.200}): copy or train it again"
    )


def _unpack(archive: zipfile.ZipFile, member: str, max_bytes: int) -> bytes:
    entry = archive.getinfo(member)
    if entry.file_size > max_bytes:
        raise ValueError(f"{member} is over {max_bytes >> 20} MB")
    # zipfile bounds the output of no other method.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{member} is neither stored nor deflated")
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def _header(content: bytes, name: PathLike) -> Header:
    header = json.loads(content)
    if not isinstance(header, dict) or header.pop("format", None) != FORMAT:
        raise ValueError("its header is of another format")
    version = header.pop("version", None)
    if type(version) is not int or version < 1:
        raise ValueError("its header has no version")
    if version > VERSION:
        raise FileError(
            f"{name} is a version {version} voice from a newer pyvt, and this one reads up to "
            f"version {VERSION}: upgrade pyvt"
        )
    return header


def _array(content: bytes) -> NDArray[Any]:
    file = io.BytesIO(content)
    if np.lib.format.read_magic(file) != (1, 0):
        raise ValueError("an array is not in version 1.0 of the .npy format")
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(file)
    if dtype.kind not in "biuf":
        raise ValueError(f"an array holds {dtype}, not real numbers")
    if math.prod(shape) * dtype.itemsize != len(content) - file.tell():
        raise ValueError(f"an array's size doesn't match its shape {shape}")
    values = np.frombuffer(content, dtype, offset=file.tell())
    shaped = values.reshape(shape, order="F" if fortran_order else "C")
    return shaped.astype(dtype.newbyteorder("="), order="C")
