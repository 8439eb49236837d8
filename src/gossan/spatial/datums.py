"""The CRS that a datum's name and a zone stand for."""

# The EPSG code of each datum's longitude and latitude.
_GEOGRAPHIC = {
    "gda94": 4283, "gda2020": 7844, "agd66": 4202, "agd84": 4203, "nad83": 4269, "nad27": 4267,
    "wgs84": 4326, "etrs89": 4258, "ed50": 4230, "sirgas2000": 4674, "psad56": 4248, "sad69": 4618,
    "nzgd2000": 4167,
}  # fmt: skip

# The EPSG code that zone 0 of its UTM grid would have, and the zones that there are.
_GRIDS = {
    "gda94": (28300, range(49, 57)),
    "gda2020": (7800, range(49, 57)),
    "agd66": (20200, range(49, 57)),
    "agd84": (20300, range(49, 57)),
    "nad83": (26900, range(1, 23)),
    "nad27": (26700, range(1, 23)),
    "etrs89": (25800, range(28, 38)),
    "ed50": (23000, range(28, 39)),
}

_DATUM_OF_GRID = {"mga94": "gda94", "mga2020": "gda2020", "amg66": "agd66", "amg84": "agd84"}


def geographic_crs(datum: str | None) -> str | None:
    code = _GEOGRAPHIC.get(_DATUM_OF_GRID.get(datum or "", datum or ""))
    return f"EPSG:{code}" if code else None


def grid_crs(datum: str | None, zone: int | None, hemisphere: str | None = None) -> str | None:
    """None unless these leave no doubt. A WGS 84 zone needs its hemisphere, `n` or `s`."""
    if datum is None or zone is None:
        return None
    if datum == "wgs84" and hemisphere in ("n", "s") and 1 <= zone <= 60:
        return f"EPSG:{(32600 if hemisphere == 'n' else 32700) + zone}"
    first, zones = _GRIDS.get(_DATUM_OF_GRID.get(datum, datum), (0, range(0)))
    return f"EPSG:{first + zone}" if zone in zones else None
