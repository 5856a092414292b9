"""Learn from a few answers, and choose the questions that teach most."""
