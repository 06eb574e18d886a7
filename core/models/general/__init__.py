"""The default model: SigLIP 2, with corrections for pedestrians."""
