"""Tuning the default model for descriptions and infrared together."""
