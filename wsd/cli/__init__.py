"""The `wsd` command: parse, call, print. Nothing else prints."""
