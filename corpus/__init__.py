"""What Lakshan knows, as data only. `docs/corpus.md` describes the files."""
