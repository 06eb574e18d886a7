"""Everything that a person wears or carries, one file a kind.

Each kind has a function `(outfit, person, rng)` that adds its parts to the `Outfit`, and a table that maps the names
in `Person` to their cuts. `figure.DRESSING_ORDER` lists the functions. Numbers are metres on a body of standard height.
"""
