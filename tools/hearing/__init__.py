"""Training and testing the learned steps of the analysis, a module for each."""
