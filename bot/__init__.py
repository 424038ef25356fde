"""Everything that touches the outside: Rasa, channels, storage, pages and the command line."""
