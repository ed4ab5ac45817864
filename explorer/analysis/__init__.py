"""What can be found out about a space."""
