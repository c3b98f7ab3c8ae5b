"""Fitting a world to a log: one model that predicts logged readers and generates simulated ones."""
