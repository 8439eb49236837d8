"""Variograms: measured from pairs of samples, written as models, and fitted."""
