"""Defines commands about what Helix does by itself: what it learned, what that cost, and tidying up."""

from typing import Annotated

import typer

from helix_site.cli.common import AsJson, api, print_json, remark, say
from helix_site.cli.progress import await_background
from memory.core.phrasing import counted

app = typer.Typer()

Days = Annotated[int, typer.Option(min=1, max=366, help="How far to look back.")]


@app.command()
def insights(days: Days = 30, as_json: AsJson = False) -> None:
    """Show what was added, dropped and redacted. Also lists any failing background work."""
    report = api("GET", "/insights", days=days)
    if as_json:
        print_json(report)
        return
    say(f"Added in {counted(days, 'day')}: {sum(day['added'] for day in report['days']):,}")
    titles = {"by_type": "Active", "learned": "Changed by Helix", "dropped": "Dropped", "redacted": "Secrets removed"}
    for key, title in titles.items():
        say(f"{title}: {sum(report[key].values()):,}")
        for name, count in report[key].items():
            say(f"{count:>9,}  {name}")
    for job in report["failures"]:
        say(f"The {job['kind']} job has failed {counted(job['attempts'], 'time')}: {job['error']}")


@app.command()
def usage(days: Days = 30, as_json: AsJson = False) -> None:
    """Show the use and cost of language models."""
    report = api("GET", "/llm/usage", days=days)
    if as_json:
        print_json(report)
        return
    for provider in report["providers"]:
        say(f"{provider['model']}: {provider['problem'] or 'ready'}")
        remark(provider["warning"])
    if report["providers"]:
        say(f"Calls today: {report['calls_today']:,} of {report['daily_cap']:,}")
    else:
        say("No language model is on. `helix config llm_providers` turns one on.")
    for used in report["models"]:
        cost = "" if used["cost"] is None else f", about ${used['cost']:.4f}"
        say(
            f"{used['model']}, {counted(days, 'day')}: {counted(used['calls'], 'call')} ({used['failures']:,} failed), "
            f"{counted(used['cache_hits'], 'cached answer')}, "
            f"{used['tokens_in']:,} tokens in, {used['tokens_out']:,} out{cost}"
        )


@app.command()
def upkeep() -> None:
    """Run the daily upkeep now. It archives what has faded, compacts the store and retries failed jobs."""
    api("POST", "/upkeep")
    for notice in await_background()["notices"]:
        remark(notice)
    say("Done.")
