"""Finding a word's senses and seeds, with nothing given."""
