"""From options as they were typed to one resolved table, and what each command supports."""
