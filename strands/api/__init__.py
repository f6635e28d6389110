"""Gathers the owner's routes for strands, keys, backups and sync."""

from ninja import Router

from strands.api import keys, strands, sync, transfers

router = Router()
router.add_router("/strands", strands.router, tags=["strands"])
router.add_router("/strands", transfers.router, tags=["strands"])
router.add_router("/keys", keys.router, tags=["keys"])
router.add_router("/sync", sync.router, tags=["sync"])
