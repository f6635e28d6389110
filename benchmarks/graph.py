"""Measures what the graph adds: questions that take two notes, paths between two things, and clusters."""

import asyncio
import random
from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from benchmarks import quality, recall_sets, stores
from benchmarks.figures import Figure

VENDORS = [
    "Adyen",
    "Twilio",
    "Algolia",
    "Mapbox",
    "Segment",
    "Zendesk",
    "Okta",
    "Plaid",
    "Contentful",
    "Braze",
    "Onfido",
    "Shippo",
    "Avalara",
    "Mux",
]
PEOPLE = [
    "Amara",
    "Bruno",
    "Chloe",
    "Dmitri",
    "Esme",
    "Farid",
    "Greta",
    "Hiro",
    "Imani",
    "Jonas",
    "Keiko",
    "Luca",
    "Mina",
    "Nadia",
]
SERVICES = [
    "atlas",
    "birch",
    "comet",
    "delta",
    "ember",
    "fjord",
    "grove",
    "heron",
    "iris",
    "juno",
    "kelp",
    "lark",
    "moss",
    "nova",
]
CALLS = ["{service} calls {vendor} on every request", "The only client of {vendor} is {service}"]
OWNS = ["{person} owns {service}", "Questions about {service} go to {person}", "{person} maintains {service}"]
RESULTS = 5


def run() -> list[Figure]:
    developer = recall_sets.developer()
    projects = {key: memory["scope"] for key, memory in developer.memories.items() if memory["scope"] != "global"}
    mixed = recall_sets.RecallSet({key: {**developer.memories[key], "scope": stores.SCOPE} for key in projects})
    figures: list[Figure] = []
    for database, helix in stores.on_each_database():
        ids = asyncio.run(quality.load(helix, mixed))
        figures += _clusters(database, helix, {ids[key]: project for key, project in projects.items()})
        figures += _chains(helix)
    return figures


def _clusters(database: str, helix: Any, project_of: dict[str, str]) -> Iterator[Figure]:
    """Four projects' notes share one scope, and a cluster should keep to one of them."""
    clusters = helix.api("GET", "/graph/clusters", scope=stores.SCOPE)
    counts = [Counter(project_of[each] for each in cluster["memories"]) for cluster in clusters]
    clustered = sum(count.total() for count in counts)
    yield Figure(f"{database}: notes in a cluster, of {len(project_of)}", clustered)
    yield Figure("  of their cluster's main project", sum(max(count.values()) for count in counts) / clustered)


def _chains(helix: Any) -> Iterator[Figure]:
    """One made-up note joins a vendor to a service, and another joins the service to a person."""
    chance, chains = random.Random(1), []

    def tool(name: str, **arguments: Any) -> Any:
        return helix.tool(name, scope=stores.SCOPE, **arguments)

    for vendor, service, person in zip(VENDORS, SERVICES, PEOPLE, strict=True):
        texts = (
            chance.choice(forms).format(vendor=vendor, service=f"{service}-svc", person=person)
            for forms in (CALLS, OWNS)
        )
        chains.append((vendor, person, [tool("memory_note", text=text)["id"] for text in texts]))
    helix.wait()
    by_search, by_about, by_path = [], [], []
    for vendor, person, ids in chains:
        found = tool("memory_search", query=f"who owns the service that calls {vendor}?", k=RESULTS)["memories"]
        by_search.append(set(ids) <= {card["id"] for card in found})
        about = tool("memory_about", subject=vendor, k=RESULTS)
        by_about.append(set(ids) <= {card.get("id") for card in about["memories"] + about["related"]})
        by_path.append(
            ids == [card["id"] for card in tool("memory_about", subject=f"{vendor} and {person}")["memories"]]
        )
    yield Figure(f"  both notes of a two-step question, by `memory_search` ({len(chains)})", fmean(by_search))
    yield Figure("  by `memory_about`", fmean(by_about), at_least=0.9)
    yield Figure("  the exact path between its ends", fmean(by_path), at_least=0.9)
