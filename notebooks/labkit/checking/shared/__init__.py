"""What the checks of several labs have in common."""
