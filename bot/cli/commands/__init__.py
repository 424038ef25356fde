"""One module for each subcommand, exposing `command`. Slow imports wait until it runs."""
