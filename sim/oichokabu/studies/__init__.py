"""What the commands share: their one kind of result, and running many variants of a table."""
