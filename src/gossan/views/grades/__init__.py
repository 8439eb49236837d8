"""Figures of composites, variograms and block models."""
