"""The endings of the files that Gossan reads."""

TEXT = (".csv", ".tsv", ".txt", ".dat", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
PARQUET = (".parquet", ".pq")
SUFFIXES = (*TEXT, *WORKBOOKS, *PARQUET)
LAS = (".las",)
LOGS = (*SUFFIXES, *LAS)

GIS = (".shp", ".gpkg", ".geojson")
RASTERS = (".tif", ".tiff", ".asc")
MESHES = (".obj", ".stl", ".ply", ".vtp", ".vtk", ".vtu")
