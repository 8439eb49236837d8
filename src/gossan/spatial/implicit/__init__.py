"""Implicit models: units as fields between the holes, and as closed solids."""
