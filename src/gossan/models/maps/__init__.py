"""Prospectivity maps from geochemical surveys, faults and known occurrences."""
