"""Test doubles. They are made where the student's code runs, so they hold no expected value."""
