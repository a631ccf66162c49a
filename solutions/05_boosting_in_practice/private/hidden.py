"""Lab 05's hand-written checks, on draws that students do not see."""

from labkit.checking import hidden

hidden("samme", "parity", start=3000)
hidden("flip_labels", "flips", seed=1_852_040_917)
