"""The `lakshan` command."""
