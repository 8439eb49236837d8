"""Grades: from assays, through composites, to estimated blocks and what they add up to."""
