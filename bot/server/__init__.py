"""`lakshan serve`: the web process, the workers and their supervisor."""
