"""Lithology and oxidation zones from well logs."""
