"""Compiled loops. Arrays and numbers in, arrays out: no names, files or messages."""
