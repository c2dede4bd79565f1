"""`python -m ava_perception.cli` is the `ava` command."""

from .main import main

main()
