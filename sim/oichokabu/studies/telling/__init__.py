"""Results as blocks of words and tables, for the terminal, notebooks and the report."""
