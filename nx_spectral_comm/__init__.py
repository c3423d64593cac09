"""Spectral, hierarchical and bipartite community detection for NetworkX and igraph."""

import lazy_loader

# Every `import networkx` passes through here for the backend's metadata, so the public names,
# listed in __init__.pyi, load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
