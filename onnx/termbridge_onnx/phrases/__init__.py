"""Trains word vectors and phrase encoders on comparable texts, after Liu et al. (2020)."""
