"""What the models look at: maps from a real forward pass, and figures of them."""
