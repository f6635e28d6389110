"""Opens the storage that a channel's location names."""

from memory.core.paths import chosen_path
from strands.sync.folder import Folder
from strands.sync.storage import Storage


def storage_at(location: str, endpoint: str = "", region: str = "") -> Storage:
    if location.startswith("s3://"):
        from strands.sync.bucket import Bucket  # Its client is slow to import.

        return Bucket(location, endpoint, region)
    return Folder(chosen_path(location))
