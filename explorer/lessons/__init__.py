"""The numbers behind the lessons, worked out by the code that trains."""
