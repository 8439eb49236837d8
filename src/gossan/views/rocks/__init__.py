"""Figures of rock classifiers."""
