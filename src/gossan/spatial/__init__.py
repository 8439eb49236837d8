"""Methods on arrays and frames. Nothing here opens a file or draws."""
