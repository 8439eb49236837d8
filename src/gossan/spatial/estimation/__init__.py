"""Kriging and its simpler relatives: one neighbour search, and one solver."""
