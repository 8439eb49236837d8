"""Surveys on a map: lattices, gridding and spectral filters."""
