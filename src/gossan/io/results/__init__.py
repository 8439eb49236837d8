"""Result folders, and the tables that are written into them."""
