"""Figures of the drilling."""
