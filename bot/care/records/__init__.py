"""Cases, their transcripts and their indexes."""
