"""Who deals the rounds: threads or a cluster, with seeds, Ctrl-C and checkpoints."""
