"""The default model: SigLIP 2, tuned for pedestrians."""
