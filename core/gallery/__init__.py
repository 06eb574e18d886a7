"""A gallery: the SQLite store, the FAISS indexes derived from it, adding and removing."""
