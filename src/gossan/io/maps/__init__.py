"""Surface samples, GIS layers and rasters."""
