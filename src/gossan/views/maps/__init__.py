"""Figures of prospectivity maps."""
