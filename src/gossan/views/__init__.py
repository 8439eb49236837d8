"""Figures, reports and 3D scenes."""
