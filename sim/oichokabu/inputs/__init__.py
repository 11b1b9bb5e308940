"""Reading what people type and save, and saying what is wrong with it."""
