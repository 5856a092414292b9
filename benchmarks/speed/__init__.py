"""Every feature through every interface, each beside a baseline from the same run."""
