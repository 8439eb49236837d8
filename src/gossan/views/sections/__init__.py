"""Sections and level plans, as sheets that print to scale."""
