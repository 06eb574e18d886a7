"""Training, scoring and the renderer of synthetic people: `python -m train`."""
