"""What every command runs on: the shared options, results, long runs, checkpoints and clusters."""
