"""Exports PyTorch sentence encoders to termbridge model folders."""
