"""Defines `helix ingest`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.changes import one_line
from helix_site.cli.common import AsJson, api, print_json, remark, say
from helix_site.cli.progress import await_background, follow
from helix_site.cli.prompts import full_path
from memory.core.phrasing import counted

app = typer.Typer()


@app.command()
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    scope: Annotated[str, typer.Option(help="Put everything here. Default: the scope that the source implies.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be kept, and store nothing.")] = False,
    as_is: Annotated[bool, typer.Option("--as-is", help="Skip consolidation: fold only exact repeats.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from files."""
    if as_json and len(paths) > 1:
        raise HelixError("--json reports on one path.", "Give their folder, or run this once for each.")
    failures = 0
    for path in paths:
        if len(paths) > 1:
            say(str(path))
        try:
            _ingest(path, {"scope": scope, "dry_run": dry_run, "as_is": as_is}, as_json=as_json)
        except HelixError as error:
            if len(paths) == 1:
                raise
            remark(str(error))
            failures += 1
    if failures:
        raise HelixError(f"{failures} of {len(paths)} paths could not be read.", "The reasons are above.")


def _ingest(path: Path, options: dict[str, Any], *, as_json: bool) -> None:
    report = follow(api("POST", "/ingest", {"path": full_path(path), **options}), "Reading")
    if not report["dry_run"]:
        await_background(until=lambda status: not status["unembedded"])
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    if report["problem_count"] and not report["added"] + report["already_known"]:
        raise HelixError(f"Nothing in {path.name} could be read.", "Fix the lines named above, then run this again.")


def _print_report(report: dict[str, Any]) -> None:
    if report["dry_run"]:
        for item in report["preview"]:
            say(f"{item['type']:<11} {item['content']}".replace("\n", "\n" + " " * 12))
        if (more := report["added"] - len(report["preview"])) > 0:
            say(f"…and {more:,} more.")
    place = f" in {', '.join(report['scopes'][:5])}" if report["scopes"] else ""
    say(
        f"{report['format']}: {'would keep' if report['dry_run'] else 'kept'} {report['added']:,} new{place};"
        f" {report['already_known']:,} already known;"
        f" {sum(report['skipped'].values()) + report['problem_count']:,} skipped."
    )
    for reason, count in sorted(report["skipped"].items(), key=lambda item: -item[1]):
        amount = counted(count, "file") if reason in report["skipped_files"] else f"{count:,}"
        say(f"  {amount:>11}  {reason}")
    if secrets := report.get("secrets_removed"):
        say(f"{'Would remove' if report['dry_run'] else 'Removed'} {counted(secrets, 'secret')}.")
    if report["format"] == "Repository":
        say("Helix follows these files from now on. To add other documents, name them or their folder.")
    if report["archived"]:
        say(f"Archived {counted(report['archived'], 'passage')} that the files no longer hold:")
        for each in report["leftovers"]:
            say(f"  {each['id']}  {one_line(each['content'])}")
    for problem in report["problems"]:
        remark(problem)
    if (more := report["problem_count"] - len(report["problems"])) > 0:
        remark(f"…and {counted(more, 'more problem')}.")
