"""From whatever a student handed in to the lab's own notebook with their work in it."""
