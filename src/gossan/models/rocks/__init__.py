"""Rock types from assays, their kriged proxies and the holes nearby."""
