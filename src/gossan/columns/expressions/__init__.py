"""Conditions and formulas that users write over the columns of a table."""
