"""Word sense labelling with readable decision lists."""
