"""The modularity engine: one quality function and the moves that improve it."""
