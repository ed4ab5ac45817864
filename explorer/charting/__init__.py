"""What the map shows, free of Qt: layouts ready to draw, and the colour, size and filter of their points."""
