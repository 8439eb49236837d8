"""Uploaded files, kept unchanged under the checksum of their names and contents."""

import hashlib
import lzma
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel

from gossan.io.results.file_names import safe_name
from gossan.io.results.folder import write_whole
from gossan.io.tables.suffixes import GIS, LOGS, MESHES, RASTERS
from gossan.service.api.problems import Problem
from gossan.service.options import MB

ID = "[0-9a-f]{24}"
MAX_FILES = 5000

# Only what Gossan reads. GDAL would open some other files, which can point anywhere, on its own.
READABLE = (*LOGS, *GIS, *RASTERS, *MESHES, ".json", ".xyz", ".vti", ".npy", ".toml")
SIDECARS = (".shx", ".dbf", ".prj", ".cpg", ".tfw")


class StoredFile(BaseModel):
    name: str
    size: int
    sha256: str


class Dataset(BaseModel):
    """`ignored` are the files that were sent, but are of no kind that Gossan reads. `reading`
    has the options with which jobs read it."""

    id: str
    name: str
    created: datetime
    files: list[StoredFile]
    ignored: list[str]
    reading: dict[str, Any] = {}


@dataclass(frozen=True)
class Datasets:
    """Each is `ID/NAME/`, so that results are titled by its name, beside `ID/.about`."""

    root: Path
    max_unpacked: int

    def clear_drafts(self) -> None:
        """Clear away what a crash left half made."""
        self.root.mkdir(parents=True, exist_ok=True)
        for draft in self.root.glob(".*"):
            shutil.rmtree(draft, ignore_errors=True)

    def add(self, uploads: Iterable[tuple[str, IO[bytes]]], name: str | None = None) -> Dataset:
        uploads = list(uploads)
        if not name and len(uploads) == 1:
            name = safe_name(uploads[0][0]).rpartition(".")[0]
        with tempfile.TemporaryDirectory(prefix=".", dir=self.root) as work:
            draft = Path(work, "new")
            (draft / "files").mkdir(parents=True)
            files, ignored = self._store_files(uploads, draft / "files")
            listing = "".join(f"{file.name}\n{file.sha256}\n" for file in files)
            id = hashlib.sha256(listing.encode()).hexdigest()[:24]
            # Models are named after their data, so two projects never get one name by chance.
            if not name or self._is_taken(name):
                name = f"{name or 'Dataset'} {id[:4]}"
            dataset = Dataset(
                id=id,
                name=safe_name(name),
                created=datetime.now(UTC),
                files=files,
                ignored=ignored[:100],
            )
            (draft / "files").rename(draft / dataset.name)
            (draft / ".about").write_text(dataset.model_dump_json(), encoding="utf-8")
            try:
                draft.rename(self.root / id)
            except OSError:
                # The same files are here already.
                if not (self.root / id).is_dir():
                    raise
        return self.get(id)

    def _store_files(
        self, uploads: list[tuple[str, IO[bytes]]], folder: Path
    ) -> tuple[list[StoredFile], list[str]]:
        """Copy those that Gossan reads into `folder`. Returns them, and the names of the others."""
        stored: dict[str, StoredFile] = {}
        ignored = []
        first_with_stem: dict[str, str] = {}
        for sent_name, stream in self._unzipped(uploads):
            name = safe_name(sent_name)
            is_hidden = re.search(r"(^|[\\/])(\._|~\$)", sent_name)
            if is_hidden or not name.casefold().endswith((*READABLE, *SIDECARS)):
                ignored.append(name)
                continue
            # Files of one stem, such as a shapefile's, keep together. Those of the same stem from
            # another folder gain that folder's name.
            stem, path_to_stem = (text.rpartition(".")[0].casefold() for text in (name, sent_name))
            if first_with_stem.setdefault(stem, path_to_stem) != path_to_stem:
                name = safe_name(re.sub(r"[\\/]", " ", sent_name))
            if name.casefold() in stored:
                raise Problem(422, f"Two files are called {name}.", "files")
            stored[name.casefold()] = self._copy(stream, folder / name, stored.values())
        if not stored:
            reason = f"There is no file that Gossan reads: {', '.join(READABLE)}."
            raise Problem(422, reason, "files")
        return sorted(stored.values(), key=lambda file: file.name), ignored

    def get(self, id: str, field: str | None = None) -> Dataset:
        try:
            if re.fullmatch(ID, id):
                return Dataset.model_validate_json((self.root / id / ".about").read_bytes())
        except FileNotFoundError:
            pass
        raise Problem(422 if field else 404, "There is no such dataset.", field)

    def all(self) -> list[Dataset]:
        found = []
        for folder in self.root.glob("[!.]*"):
            with suppress(Problem):
                found.append(self.get(folder.name))
        return sorted(found, key=lambda dataset: dataset.created, reverse=True)

    def folder(self, dataset: Dataset) -> Path:
        return next((self.root / dataset.id).glob("[!.]*"), self.root / dataset.id / dataset.name)

    def change(self, id: str, name: str | None, reading_options: dict[str, Any] | None) -> Dataset:
        dataset = self.get(id)
        if name and safe_name(name) != dataset.name:
            if self._is_taken(name, id):
                raise Problem(422, "Another dataset has this name.", "name")
            dataset.name = safe_name(name)
            self.folder(dataset).rename(self.root / id / dataset.name)
        if reading_options is not None:
            dataset.reading = reading_options
        write_whole(self.root / id / ".about", dataset.model_dump_json().encode())
        return dataset

    def _is_taken(self, name: str, by_other_than: str = "") -> bool:
        others = (other.name.casefold() for other in self.all() if other.id != by_other_than)
        return safe_name(name).casefold() in others

    def path(self, reference: str, field: str | None = None) -> Path:
        """`ID` is a dataset's one file, or else all of it; `ID/FILE` and `ID/FILE.gpkg/LAYER` are
        parts of it."""
        id, *parts = reference.split("/", 2)
        dataset = self.get(id, field)
        names = [file.name for file in dataset.files]
        readable = [name for name in names if name.casefold().endswith(READABLE)]
        if not parts and len(readable) == 1:
            parts = readable
        if parts:
            file, *layers = parts
            can_be_layer = (file.endswith(".gpkg") and name == safe_name(name) for name in layers)
            if file not in names or not all(can_be_layer):
                raise Problem(422 if field else 404, f"{dataset.name} has no such file.", field)
        return self.folder(dataset).joinpath(*parts)

    def delete(self, id: str) -> None:
        with (
            tempfile.TemporaryDirectory(prefix=".", dir=self.root) as work,
            suppress(FileNotFoundError),
        ):
            (self.root / self.get(id).id).rename(Path(work, "old"))

    def _unzipped(self, uploads: list[tuple[str, IO[bytes]]]) -> Iterator[tuple[str, IO[bytes]]]:
        for name, stream in uploads:
            if not name.casefold().endswith(".zip"):
                yield name, stream
                continue
            try:
                archive = zipfile.ZipFile(stream)
                members = [member for member in archive.infolist() if not member.is_dir()]
                self._check_limits(sum(member.file_size for member in members), len(members))
                yield from ((member.filename, archive.open(member)) for member in members)
            except (zipfile.BadZipFile, RuntimeError, ValueError, OSError) as error:
                raise Problem(
                    422, f"{safe_name(name)} cannot be unpacked: {error}", "files"
                ) from None

    def _copy(self, stream: IO[bytes], path: Path, others: Collection[StoredFile]) -> StoredFile:
        digest, size, before = hashlib.sha256(), 0, sum(file.size for file in others)
        try:
            with path.open("wb") as file:
                while chunk := stream.read(MB):
                    size += len(chunk)
                    self._check_limits(before + size, len(others) + 1)
                    digest.update(chunk)
                    file.write(chunk)
                file.flush()
                os.fsync(file.fileno())
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError) as error:
            raise Problem(422, f"{path.name} is damaged: {error}", "files") from None
        return StoredFile(name=path.name, size=size, sha256=digest.hexdigest())

    def _check_limits(self, size: int, count: int) -> None:
        if size > self.max_unpacked or count > MAX_FILES:
            limits = f"{self.max_unpacked / MB:g} MB and {MAX_FILES:,} files"
            raise Problem(413, f"The upload unpacks to more than the limit of {limits}.", "files")
