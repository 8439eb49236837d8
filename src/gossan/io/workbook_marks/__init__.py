"""What a workbook shows that its stored values do not. Calamine reads the values of every kind of
workbook quickly, but none of their formats, so each kind has a module here that finds them."""
