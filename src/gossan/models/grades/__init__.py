"""Grades: the composites of each variable and domain, ready to be estimated."""
