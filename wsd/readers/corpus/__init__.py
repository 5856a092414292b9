"""From a path to shards, and from a shard to documents."""
