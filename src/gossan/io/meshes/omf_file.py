"""The container of an Open Mining Format file, version 1.

It has a header of 60 bytes, then arrays that are each compressed with zlib, then a JSON dictionary
of objects. Objects refer to one another by their keys in it, which are UUIDs.
"""

import hashlib
import json
import struct
import uuid
import zlib
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

# The magic number, the version, the project's UUID and the place where the JSON begins.
_HEADER = struct.Struct("<4s32s16sQ")
_MAGIC, _VERSION = b"\x84\x83\x82\x81", b"OMF-v0.9.0"
# Every object needs dates. They are fixed so that the same model gives the same bytes.
_DATES = dict.fromkeys(("date_created", "date_modified"), "2000-01-01T00:00:00Z")


class OmfFile:
    """Add the arrays and objects, each before any that refers to it, and then `finish`."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._objects: dict[str, dict[str, object]] = {}
        self._digest = hashlib.sha256()
        file.write(bytes(_HEADER.size))

    def add(self, kind: str, **fields: object) -> str:
        """Add an object of one of OMF's classes. Returns its UUID.

        That is a hash of all that has been added, so two different models have different UUIDs.
        """
        entry = {"__class__": kind, **_DATES, **fields}
        self._digest.update(json.dumps(entry).encode())
        key = str(uuid.UUID(bytes=self._digest.digest()[:16], version=4))
        self._objects[key] = entry
        return key

    def add_array(self, kind: str, values: NDArray[Any]) -> str:
        """Add an array of numbers, as a class such as Vector3Array. Returns its UUID."""
        dtype = "<f8" if values.dtype.kind == "f" else "<i8"
        content = zlib.compress(np.ascontiguousarray(values, dtype).ravel().data, 1)
        self._digest.update(content)
        start = self._file.tell()
        length = self._file.write(content)
        return self.add(kind, array={"start": start, "length": length, "dtype": dtype})

    def finish(self, project: str) -> None:
        """`project` is the UUID of the object that lists the elements."""
        json_start = self._file.tell()
        self._file.write(json.dumps(self._objects).encode())
        self._file.seek(0)
        self._file.write(_HEADER.pack(_MAGIC, _VERSION, uuid.UUID(project).bytes, json_start))
