"""The Data Mosaic method: boundaries down a hole at every scale, and the units between them."""
