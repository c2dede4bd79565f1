"""Predictors: from timed, noisy positions to where an object will be."""
