"""Operators, the eigensolver, and the steps from eigenvectors to labels."""
