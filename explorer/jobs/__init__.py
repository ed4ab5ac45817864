"""Runs long jobs in other processes. A job is a plain function with a `progress` keyword."""
