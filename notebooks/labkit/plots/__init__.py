"""The labs' figures, a module for each subject. Each function draws one figure and shows it."""
