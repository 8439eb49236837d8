"""LAS files to tables, and tables to LAS files."""

import io
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import lasio
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from gossan.columns.curves import unit_named
from gossan.columns.roles import find_roles
from gossan.errors import InputError
from gossan.io.tables.las.depths import NO_UNIT, read_depths
from gossan.io.tables.las.header import NULL, Header, Section, las_length_unit, split_sections
from gossan.io.tables.las.position import read_position
from gossan.io.tables.las.readings import read_readings

# What lasio would warn of is either refused here, or has no bearing on the curves.
logging.getLogger("lasio").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class LasLog:
    cells: pd.DataFrame
    """A column for each curve, as `GR [API]`, and for the header's name and position."""

    crs: str | None = None
    doubts: tuple[str, ...] = ()


def read_las(name: str, text: str) -> LasLog:
    sections = split_sections(name, text.replace("\r\n", "\n").replace("\r", "\n"))
    data = _data_section(name, sections)
    if data is None:
        return LasLog(pd.DataFrame())
    header, curves, titles = Header(sections), _curves(name, sections), _column_titles(data)
    readings = read_readings(name, data, header, [len(curves), len(titles)])
    if readings is None:
        return LasLog(pd.DataFrame())
    index, *curves = _in_column_order(name, curves, titles, len(readings.columns))
    depth, doubts = read_depths(name, index, readings, header)
    cells = pd.DataFrame(
        {depth.name: depth}
        | {
            _header(curve): column.mask(pd.to_numeric(column, errors="coerce") == header.null)
            for curve, column in zip(curves, readings.columns[1:], strict=True)
        }
    )
    roles = find_roles(list(cells))
    northing = pd.to_numeric(cells[roles["y"]], errors="coerce").max() if "y" in roles else None
    position = read_position(name, header, northing, "z" in roles)
    stated = position.columns | {"hole": header.well or PurePosixPath(name).stem}
    cells = cells.assign(
        **{column: value for column, value in stated.items() if column not in roles}
    )
    return LasLog(cells, position.crs, (*doubts, *position.doubts))


def _data_section(name: str, sections: Sequence[Section]) -> Section | None:
    data = [section for section in sections if section.kind == "A" and section.text.strip()]
    if len(data) > 1:
        raise InputError(
            f"{name} has {len(data)} sections of readings. Save each as a LAS file of its own."
        )
    if not data and any(not one.kind and re.match(r"\s*-?\d", one.text) for one in sections):
        raise InputError(f"{name} cannot be read as LAS: its readings have no ~A line above them.")
    return data[0] if data else None


def _curves(name: str, sections: Sequence[Section]) -> list[Any]:
    listed = next((section.text for section in reversed(sections) if section.kind == "C"), "")
    try:
        las = lasio.read(io.StringIO(f"~Curve\n{listed}\n"), ignore_header_errors=True)
    except Exception as error:  # lasio raises builtins of every kind for a broken file.
        raise InputError(f"{name} cannot be read as LAS: its list of curves is broken.") from error
    return list(las.curves)


def _column_titles(data: Section) -> list[str]:
    """Many files name their columns again on the ~A line. Others have a remark there."""
    titles = [title.upper() for title in data.title.split()[1:]]
    return titles if "depth" in find_roles(titles[:1]) else []


def _in_column_order(name: str, curves: list[Any], titles: list[str], count: int) -> list[Any]:
    """The curves of the `count` columns. The titles settle which they are if ~C lists too many
    or too few."""
    listed = [curve.mnemonic for curve in curves]
    if len(curves) == count:
        if titles[1:] != listed[1:] and sorted(titles[1:]) == sorted(listed[1:]):
            raise InputError(
                f"{name} lists its curves as {', '.join(listed)} in ~C, but in another order on "
                "its ~A line. Correct the one that does not match the readings."
            )
        return curves
    if len(set(titles)) < count:
        raise InputError(f"{name} has {count} columns, but lists {len(curves)} curves in ~C.")
    by_title = dict(zip(listed, curves, strict=True))
    index = curves[0] if curves else lasio.CurveItem(titles[0])
    return [index, *(by_title.get(title, lasio.CurveItem(title)) for title in titles[1:])]


def _header(curve: Any) -> str:
    """Of curves that share a mnemonic, the first keeps it."""
    mnemonic = curve.mnemonic.removesuffix(":1")
    if (length := las_length_unit(curve.unit)) and _is_coordinate(curve.mnemonic):
        return f"{mnemonic} ({length})"
    unit = unit_named(curve.unit) or curve.unit.strip("_-.[]() ").casefold()
    return str(mnemonic) if unit in NO_UNIT else f"{mnemonic} [{unit}]"


def _is_coordinate(mnemonic: str) -> bool:
    # An easting is recognised only beside a northing.
    trials = ([mnemonic, "x"], [mnemonic, "y"])
    return any(find_roles(trial).get(axis) == mnemonic for trial in trials for axis in "xyz")


def write_las(
    well: str,
    curves: pd.DataFrame,
    units: Mapping[str, str],
    descriptions: Mapping[str, str],
    collar: tuple[Mapping[str, float], str],
    crs: str | None,
    remarks: str,
    path: Path,
) -> None:
    """LAS 2.0 in UTF-8. The first of `curves` is the depth, and `collar` has a unit too."""
    las = lasio.LASFile()
    las.well["WELL"].value, las.well["NULL"].value = _one_line(well), NULL
    for mnemonic, value in collar[0].items():
        las.well.append(lasio.HeaderItem(mnemonic, collar[1], value))
    if collar[0] and crs and crs.startswith("EPSG:"):
        # Many programs end a value at its first colon.
        las.well.append(lasio.HeaderItem("HZCS", "", crs.replace(":", " ")))
    for name in curves:
        unit = units.get(name, "").replace("µ", "u").replace(" ", "")
        described = _one_line(descriptions.get(name, "")).replace(":", ";")
        las.append_curve(
            re.sub(r"[\s.:~#]", "_", name), curves[name].to_numpy()[:2], unit, described
        )
    las.other = "\n".join(f"- {_one_line(line)}" for line in remarks.splitlines())
    depth = curves.iloc[:, 0].to_numpy()
    steps = np.unique(np.diff(depth).round(5))
    head = io.StringIO()
    las.write(
        head, version=2.0, STRT=depth[0], STOP=depth[-1], STEP=steps[0] if len(steps) == 1 else 0
    )
    with path.open("wb") as file:
        file.write((head.getvalue().partition("\n~A")[0] + "\n~ASCII\n").encode())
        # lasio formats each number in Python, which takes a minute for a million rows.
        pyarrow.csv.write_csv(
            pa.Table.from_pandas(curves.fillna(NULL), preserve_index=False),
            file,
            pyarrow.csv.WriteOptions(include_header=False, delimiter=" "),
        )


def _one_line(text: str) -> str:
    return " ".join(text.split())
