"""Pseudo-logs: the units of a mosaic, sorted into classes by their chemistry."""
