"""The validated sparse graph, and the ways to make one."""
