"""What a world looks like to other programs: one description that both kinds give, and a writer for each format."""
