"""What users ask for, one function to a command, and the results."""
