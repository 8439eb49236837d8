"""The endings of the files that Gossan reads."""

TEXT = (".csv", ".tsv", ".txt", ".dat", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
PARQUET = (".parquet", ".pq")
SUFFIXES = (*TEXT, *WORKBOOKS, *PARQUET)
LAS = (".las",)
LOGS = (*SUFFIXES, *LAS)

GIS = (".shp", ".gpkg", ".geojson")
RASTERS = {".tif": "GTiff", ".tiff": "GTiff", ".asc": "AAIGrid"}
"""Each with its GDAL driver."""

MESHES = (".obj", ".stl", ".ply", ".vtp", ".vtk", ".vtu")
