"""Measures of communities and of networks."""
