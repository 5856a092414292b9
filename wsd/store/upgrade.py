"""Bringing a store of an earlier format up to date, before the first write to it."""

import logging

from wsd.store.history import erase_history
from wsd.store.ledger import read_ledger, write_ledger
from wsd.store.models import STORE_FORMAT, read_versions, write_versions
from wsd.store.removal import drop_warnings
from wsd.store.tables import VECTORS, Store

logger = logging.getLogger(__name__)


def upgrade(store: Store) -> None:
    """Format 1 kept forgotten ids in `shards`, in a warning, and in the tables' logs."""
    logger.info("Upgrading the store to format %d", STORE_FORMAT)
    ledger = read_ledger(store)  # which hashes them
    if any(shard.forgotten for shard in ledger.values()):
        write_ledger(store, ledger)
        drop_warnings(store, lambda warning: warning.startswith("The shard has no occurrence in"))
        erase_history(store, ("shards", "runs", "labels", "occurrences", VECTORS))
    write_versions(store, read_versions(store))  # last, so that an interrupted upgrade is repeated
