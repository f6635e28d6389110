"""Reads each file given to it, and prints what came of it and what it cost. Run as a process of its own."""

import json
import resource
import sys
import time
from pathlib import Path

from memory.core.errors import HelixError
from memory.importers import Skipped, open_source
from strands.dna import strand_file

ADDRESS_SPACE = 512 * 1024**2


def outcome(path):
    try:
        if path.suffix == ".dna":
            with strand_file.verified(path):
                return "verified"
        problems = {record.reason for record in open_source(path) if isinstance(record, Skipped) and record.problem}
        return " ".join(problems) or "read"
    except (HelixError, MemoryError) as error:
        return f"{type(error).__name__}: {error}"


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    results = {}
    for name in sys.argv[1:]:
        started = time.process_time()
        results[name] = outcome(Path(name)), time.process_time() - started
    print(json.dumps(results))
