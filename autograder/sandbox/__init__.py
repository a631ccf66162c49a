"""The student's process: starting, confining and limiting it, and the wire to it."""
