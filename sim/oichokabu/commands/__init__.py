"""One folder for each command. `docs/architecture.md` says what goes in one."""
