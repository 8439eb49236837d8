"""Several files as one download."""

import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from starlette.responses import StreamingResponse

from gossan.service.options import MB


def zip_response(files: Mapping[str, Path], name: str) -> StreamingResponse:
    """`files` are by their names in the zip."""
    # A nameless file is gone however the download ends.
    packed = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for member, path in files.items():
            archive.write(path, member)
    packed.seek(0)
    headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    return StreamingResponse(iter(lambda: packed.read(MB), b""), 200, headers, "application/zip")
