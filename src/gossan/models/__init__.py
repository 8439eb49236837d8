"""Estimators that follow scikit-learn. Nothing here opens a file or draws."""
