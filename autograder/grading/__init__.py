"""Takes submissions through repair and execution to scores, records and feedback."""
