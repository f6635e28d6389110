"""Assembles the owner's REST routes, which parse a request, call a service and format its result."""

from ninja import Router

from memory.api import documents, graph, history, ingest, llm, memories, recall, replies, review, scopes, upkeep, work

router = Router()
router.add_router("/memories", memories.router, tags=["memories"])
router.add_router("/documents", documents.router, tags=["documents"])
router.add_router("/work", work.router, tags=["work"])
router.add_router("/replies", replies.router, tags=["replies"])
router.add_router("", recall.router, tags=["recall"])
router.add_router("/graph", graph.router, tags=["graph"])
router.add_router("/scopes", scopes.router, tags=["scopes"])
router.add_router("/history", history.router, tags=["history"])
router.add_router("", ingest.router, tags=["ingest"])
router.add_router("", review.router, tags=["review"])
router.add_router("", upkeep.router, tags=["upkeep"])
router.add_router("", llm.router, tags=["upkeep"])
