"""From a learning management system's download, and back into its sheet."""
