"""Figures with sliders, a module for each."""
