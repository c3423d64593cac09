"""The public methods, one paper a file."""
