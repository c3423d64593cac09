"""Topological overlap, linkage and tree cuts."""
