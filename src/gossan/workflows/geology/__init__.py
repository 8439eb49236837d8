"""Jobs that model the geology between the holes."""
