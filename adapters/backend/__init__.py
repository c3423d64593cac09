"""The NetworkX backend ``spectral_comm``."""
