"""A lab for places that are not a folder on someone's own machine: Colab, and Gradescope."""
