"""Keeps references equal to the files that they are passages of."""
