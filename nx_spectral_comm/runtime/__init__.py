"""Compilation, threads, memory and progress."""
