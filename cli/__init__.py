"""The `ava` command."""
