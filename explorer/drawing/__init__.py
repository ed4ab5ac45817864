"""The arithmetic of the map, free of Qt: pixels, picking and room for labels."""
