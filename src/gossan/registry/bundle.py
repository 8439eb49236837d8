"""One version as plain files with checksums: the same in a store and in an exported file.

record.json        what was fitted, to what, with what, and how well it did
card.md            the same, to read
state.json, arrays.npz
                   the model
labelled.parquet   its classes on the fitted ground
held_out.parquet   its held-out predictions, where there were labels
ranked.parquet     for a map, its occurrences' held-out percentiles
figures/*.png
checksums.json     the SHA-256 of each of the others

The SHA-256 of checksums.json is the version's seal. A store keeps it apart from the files.
"""

import hashlib
import io
import json
import platform
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from gossan import __version__
from gossan.errors import NotFoundError, RegistryError
from gossan.io.results.folder import write_whole
from gossan.models.kind import Evidence, ModelKind, State
from gossan.models.validation import accuracy
from gossan.registry.card import model_card
from gossan.registry.kinds import kind_named, kind_of
from gossan.registry.record import FORMAT, Record

CHECKSUMS = "checksums.json"
MAX_BYTES = 2_000_000_000

LIBRARIES = ("jax", "lightgbm", "mlflow", "numba", "numpy", "pandas", "scikit-learn", "scipy")

_EVIDENCE_TABLES = "labelled", "held_out", "ranked"
_ALLOWED_NAME = re.compile(r"(?:figures/)?[a-z0-9_-]+\.(?:json|md|npz|parquet|png)")


@dataclass(frozen=True, repr=False)
class Bundle:
    """A version's files by name. `label` is what messages call it."""

    files: Mapping[str, bytes]
    label: str

    @classmethod
    def of(
        cls,
        model: Any,
        name: str,
        evidence: Evidence,
        settings: Mapping[str, Any],
        inputs: Mapping[str, str],
        figures: Mapping[str, bytes],
    ) -> Bundle:
        kind = kind_of(model)
        state, held_out = kind.dump(model), evidence.held_out
        folds = [] if held_out is None else list(held_out.groupby("fold"))
        record = Record(
            format=FORMAT,
            kind=kind.name,
            name=name,
            fit_id=model.fit_id_,
            created=datetime.now(UTC).replace(microsecond=0),
            settings=json.loads(_json(settings)),
            seed=model.seed,
            libraries={"gossan": __version__, "python": platform.python_version()}
            | {library: version(library) for library in LIBRARIES},
            inputs=dict(inputs),
            variables=kind.schema(model),
            classes=list(model.class_names_),
            groups=list(evidence.labelled["hole"].unique()),
            depth_unit=evidence.depth_unit,
            metrics=evidence.metrics,
            folds=[list(part["group"].unique()) for _, part in folds],
            fold_metrics=fold_metrics(evidence),
        )
        return cls.sealed(record, state, evidence, figures)

    @classmethod
    def sealed(
        cls, record: Record, state: State, evidence: Evidence, figures: Mapping[str, bytes]
    ) -> Bundle:
        arrays = io.BytesIO()
        np.savez_compressed(arrays, allow_pickle=False, **state.arrays)
        files = {
            "record.json": record.model_dump_json(indent=1).encode(),
            "card.md": model_card(record, kind_named(record.kind)).encode(),
            "state.json": _json(state.facts),
            "arrays.npz": arrays.getvalue(),
        }
        for name in _EVIDENCE_TABLES:
            table = getattr(evidence, name)
            if table is not None:
                files[f"{name}.parquet"] = table.to_parquet(index=False)
        files |= {f"figures/{name}.png": picture for name, picture in figures.items()}
        checksums = _json({name: _sha256(content) for name, content in files.items()})
        return cls(files | {CHECKSUMS: checksums}, record.name)

    @classmethod
    def from_folder(cls, folder: Path, label: str, seal: str | None = None) -> Bundle:
        paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
        files = {
            name: path.read_bytes() for name, path in paths.items() if _ALLOWED_NAME.fullmatch(name)
        }
        return cls(files, label).verified(seal)

    @classmethod
    def from_file(cls, path: Path) -> Bundle:
        if not path.is_file():
            raise NotFoundError(f"There is no file at {path}.")
        try:
            with zipfile.ZipFile(path) as archive:
                members = [
                    member
                    for member in archive.infolist()
                    if _ALLOWED_NAME.fullmatch(member.filename)
                ]
                if sum(member.file_size for member in members) > MAX_BYTES:
                    raise RegistryError(f"{path} unpacks to more than {MAX_BYTES / 1e9:g} GB.")
                files = {member.filename: archive.read(member) for member in members}
        except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError) as error:
            raise RegistryError(
                f"{path} is damaged, or is not an exported model: {error}."
            ) from None
        return cls(files, str(path)).verified()

    def verified(self, seal: str | None = None) -> Bundle:
        """The listed files, once each has matched its checksum, and the list has matched `seal`."""
        try:
            listed = dict(json.loads(self.files[CHECKSUMS]))
        except KeyError, ValueError, TypeError:
            listed = None
        # Before the checksums, because a newer format may seal its files in another way.
        self._refuse_newer_format()
        if not listed or seal not in (None, self.seal):
            raise RegistryError(
                f"{self.label} is damaged: its list of checksums is lost or changed."
            )
        for name, digest in listed.items():
            if name not in self.files or _sha256(self.files[name]) != digest:
                raise RegistryError(f"{self.label} is damaged: {name} fails its checksum.")
        return Bundle({name: self.files[name] for name in [*listed, CHECKSUMS]}, self.label)

    def _refuse_newer_format(self) -> None:
        try:
            stated = int(json.loads(self.files["record.json"])["format"])
        except KeyError, ValueError, TypeError:
            return
        if stated > FORMAT:
            raise RegistryError(
                f"{self.label} was made by a newer Gossan: its format is {stated}, and this one "
                f"reads up to {FORMAT}. Upgrade Gossan to use it."
            )

    def to_folder(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

    def to_file(self, path: Path) -> None:
        write_whole(path, self.zipped())

    def zipped(self) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in sorted(self.files.items()):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    def is_in(self, path: Path) -> bool:
        """Whether `path` is an export of this very version."""
        try:
            return Bundle.from_file(path).seal == self.seal
        except RegistryError:
            return False

    def check_usable(self) -> None:
        """Raise now what would otherwise be raised when the version is first used."""
        try:
            _ = self.model, self.evidence, repr(self), self.files["card.md"].decode()
        except (KeyError, ValueError, TypeError) as error:
            raise RegistryError(f"{self.label} is not a whole Gossan model: {error}") from None

    @property
    def seal(self) -> str:
        return _sha256(self.files[CHECKSUMS])

    @cached_property
    def record(self) -> Record:
        try:
            return Record.model_validate_json(self.files["record.json"])
        except KeyError, ValidationError:
            raise RegistryError(f"{self.label} is not a Gossan model: it has no record.") from None

    @property
    def kind(self) -> ModelKind:
        return kind_named(self.record.kind)

    @cached_property
    def model(self) -> Any:
        kind = self.kind
        try:
            with np.load(io.BytesIO(self.files["arrays.npz"]), allow_pickle=False) as arrays:
                model = kind.load(State(json.loads(self.files["state.json"]), dict(arrays)))
        except (KeyError, ValueError, TypeError, zipfile.BadZipFile) as error:
            raise RegistryError(f"{self.label} is not a valid {kind.name}: {error}") from None
        model.metrics_ = dict(self.record.metrics)
        return model

    @cached_property
    def evidence(self) -> Evidence:
        labelled, held_out, ranked = (
            pd.read_parquet(io.BytesIO(self.files[name])) if name in self.files else None
            for name in (f"{table}.parquet" for table in _EVIDENCE_TABLES)
        )
        return Evidence(labelled, held_out, self.record.metrics, self.record.depth_unit, ranked)

    def __repr__(self) -> str:
        return model_card(self.record, self.kind, self.label)


def fold_metrics(evidence: Evidence) -> list[dict[str, float]]:
    if evidence.held_out is None:
        return []
    return [
        {"accuracy": accuracy(part), "baseline": accuracy(part, "baseline")}
        for _, part in evidence.held_out.groupby("fold")
    ]


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _json(data: object) -> bytes:
    return json.dumps(data, indent=1, default=lambda value: np.asarray(value).tolist()).encode()
