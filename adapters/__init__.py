"""Adapters: convert a host library's graph, call the core, convert the result back."""
