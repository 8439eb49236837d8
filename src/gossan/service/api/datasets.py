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
MOST_FILES = 5000

# Only what Gossan reads. GDAL would open some other files, which can point anywhere, on its own.
MAIN = (*LOGS, *GIS, *RASTERS, *MESHES, ".json", ".xyz", ".vti", ".npy", ".toml")
SIDECARS = (".shx", ".dbf", ".prj", ".cpg", ".tfw")


class Stored(BaseModel):
    name: str
    size: int
    sha256: str


class Dataset(BaseModel):
    """`ignored` are the files that were sent, but are of no kind that Gossan reads."""

    id: str
    name: str
    created: datetime
    files: list[Stored]
    ignored: list[str]
    reading: dict[str, Any] = {}


@dataclass(frozen=True)
class Datasets:
    """Each is `ID/NAME/`, so that results are titled by its name, beside `ID/.about`."""

    root: Path
    most_unpacked: int

    def tidy(self) -> None:
        """Clear away what a crash left half made."""
        self.root.mkdir(parents=True, exist_ok=True)
        for draft in self.root.glob(".*"):
            shutil.rmtree(draft, ignore_errors=True)

    def add(self, uploads: Iterable[tuple[str, IO[bytes]]], name: str | None = None) -> Dataset:
        uploads, stored, ignored = list(uploads), dict[str, Stored](), []
        stems: dict[str, str] = {}
        with tempfile.TemporaryDirectory(prefix=".", dir=self.root) as work:
            (folder := Path(work, "new", "files")).mkdir(parents=True)
            for given, stream in self._members(uploads):
                plain = safe_name(given)
                hidden = re.search(r"(^|[\\/])(\._|~\$)", given)
                if hidden or not plain.casefold().endswith((*MAIN, *SIDECARS)):
                    ignored.append(plain)
                    continue
                # Files of one stem, such as a shapefile's, keep together and apart from namesakes.
                whole = given.rpartition(".")[0].casefold()
                if stems.setdefault(plain.rpartition(".")[0].casefold(), whole) != whole:
                    plain = safe_name(re.sub(r"[\\/]", " ", given))
                if plain.casefold() in stored:
                    raise Problem(422, f"Two files are called {plain}.", "files")
                stored[plain.casefold()] = self._copied(stream, folder / plain, stored.values())
            if not stored:
                raise Problem(
                    422, f"There is no file that Gossan reads: {', '.join(MAIN)}.", "files"
                )
            files = sorted(stored.values(), key=lambda file: file.name)
            digest = hashlib.sha256("".join(f"{f.name}\n{f.sha256}\n" for f in files).encode())
            id = digest.hexdigest()[:24]
            if not name and len(uploads) == 1:
                name = safe_name(uploads[0][0]).rpartition(".")[0]
            # Models are named after their data, so two projects never get one name by chance.
            if not name or self._is_taken(name):
                name = f"{name or 'Dataset'} {id[:4]}"
            folder.rename(folder.with_name(safe_name(name)))
            new = Dataset(
                id=id,
                name=safe_name(name),
                created=datetime.now(UTC),
                files=files,
                ignored=ignored[:100],
            )
            (folder.parent / ".about").write_text(new.model_dump_json(), encoding="utf-8")
            try:
                folder.parent.rename(self.root / new.id)
            except OSError:
                # The same files are here already.
                if not (self.root / new.id).is_dir():
                    raise
        return self.get(new.id)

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
        return sorted(found, key=lambda one: one.created, reverse=True)

    def folder(self, dataset: Dataset) -> Path:
        return next((self.root / dataset.id).glob("[!.]*"), self.root / dataset.id / dataset.name)

    def change(self, id: str, name: str | None, reading: dict[str, Any] | None) -> Dataset:
        dataset = self.get(id)
        if name and safe_name(name) != dataset.name:
            if self._is_taken(name, id):
                raise Problem(422, "Another dataset has this name.", "name")
            dataset.name = safe_name(name)
            self.folder(dataset).rename(self.root / id / dataset.name)
        dataset.reading = dataset.reading if reading is None else reading
        write_whole(self.root / id / ".about", dataset.model_dump_json().encode())
        return dataset

    def _is_taken(self, name: str, by_other_than: str = "") -> bool:
        others = (one.name.casefold() for one in self.all() if one.id != by_other_than)
        return safe_name(name).casefold() in others

    def path(self, reference: str, field: str | None = None) -> Path:
        """`ID` is a dataset's one file, or else all of it; `ID/FILE` and `ID/FILE.gpkg/LAYER` are
        parts of it."""
        id, *parts = reference.split("/", 2)
        dataset = self.get(id, field)
        main = [file.name for file in dataset.files if file.name.casefold().endswith(MAIN)]
        parts = parts or main[: len(main) == 1]
        layers = [
            part for part in parts[1:] if parts[0].endswith(".gpkg") and part == safe_name(part)
        ]
        if parts and (parts[0] not in [file.name for file in dataset.files] or layers != parts[1:]):
            raise Problem(422 if field else 404, f"{dataset.name} has no such file.", field)
        return self.folder(dataset).joinpath(*parts)

    def delete(self, id: str) -> None:
        with (
            tempfile.TemporaryDirectory(prefix=".", dir=self.root) as work,
            suppress(FileNotFoundError),
        ):
            (self.root / self.get(id).id).rename(Path(work, "old"))

    def _members(self, uploads: list[tuple[str, IO[bytes]]]) -> Iterator[tuple[str, IO[bytes]]]:
        for name, stream in uploads:
            if not name.casefold().endswith(".zip"):
                yield name, stream
                continue
            try:
                archive = zipfile.ZipFile(stream)
                members = [member for member in archive.infolist() if not member.is_dir()]
                self._check(sum(member.file_size for member in members), len(members))
                yield from ((member.filename, archive.open(member)) for member in members)
            except (zipfile.BadZipFile, RuntimeError, ValueError, OSError) as error:
                raise Problem(
                    422, f"{safe_name(name)} cannot be unpacked: {error}", "files"
                ) from None

    def _copied(self, stream: IO[bytes], path: Path, others: Collection[Stored]) -> Stored:
        digest, size, before = hashlib.sha256(), 0, sum(file.size for file in others)
        try:
            with path.open("wb") as file:
                while chunk := stream.read(MB):
                    self._check(before + (size := size + len(chunk)), len(others) + 1)
                    digest.update(chunk)
                    file.write(chunk)
                file.flush()
                os.fsync(file.fileno())
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError) as error:
            raise Problem(422, f"{path.name} is damaged: {error}", "files") from None
        return Stored(name=path.name, size=size, sha256=digest.hexdigest())

    def _check(self, size: int, count: int) -> None:
        if size > self.most_unpacked or count > MOST_FILES:
            limits = f"{self.most_unpacked / MB:g} MB and {MOST_FILES:,} files"
            raise Problem(413, f"The upload unpacks to more than the limit of {limits}.", "files")
