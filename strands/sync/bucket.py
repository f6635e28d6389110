"""Keeps sync files in an S3-compatible bucket.

Each device writes only its own names, so no conditional write is needed.
"""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit
from xml.etree.ElementTree import ParseError

import certifi
import urllib3
from minio import Minio
from minio.error import MinioException, S3Error

from memory.core.errors import InvalidInput, Unavailable
from memory.core.outbound import pool_for
from strands import files
from strands.dna import archive
from strands.sync import credentials
from strands.sync.storage import ROOT

AMAZON = "https://s3.amazonaws.com"


class Bucket:
    def __init__(self, location: str, endpoint: str, region: str) -> None:
        self.location, keys = location, credentials.for_location(location)
        self.bucket, _, folder = location.removeprefix("s3://").partition("/")
        self.prefix = f"{folder.strip('/')}/{ROOT}/".lstrip("/")
        with self._errors():
            address = urlsplit(endpoint or AMAZON)
            http = pool_for(
                address.geturl(),
                timeout=urllib3.Timeout(connect=10, read=60),
                retries=urllib3.Retry(total=2, backoff_factor=0.2, status_forcelist=[500, 502, 503, 504]),
                ca_certs=os.environ.get("SSL_CERT_FILE") or certifi.where(),
            )
            own_region = _region_of(http, f"{address.scheme}://{address.netloc}/{quote(self.bucket)}")
            self.client = Minio(
                address.netloc,
                access_key=keys.access_key,
                secret_key=keys.secret_key,
                session_token=keys.session_token or None,
                secure=address.scheme == "https",
                region=own_region or region or None,
                http_client=http,
            )

    def sizes(self) -> dict[str, int]:
        with self._errors():
            found = self.client.list_objects(self.bucket, prefix=self.prefix, recursive=True)
            return {(each.object_name or "").removeprefix(self.prefix): each.size or 0 for each in found}

    @contextmanager
    def reading(self, name: str) -> Iterator[Path]:
        with files.scratch() as path:
            with (
                self._errors(),
                closing(self.client.get_object(self.bucket, self.prefix + name)) as reply,
                path.open("wb") as file,
            ):
                for piece in reply.stream(1024**2):
                    archive.require_allowed(file.tell() + len(piece))
                    file.write(piece)
            yield path

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        with files.scratch() as path:
            yield path
            with self._errors():
                self.client.fput_object(self.bucket, self.prefix + name, str(path))

    def delete(self, name: str) -> None:
        with self._errors():
            self.client.remove_object(self.bucket, self.prefix + name)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except S3Error as error:
            hint = "Check the bucket's name and region, and the keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            raise Unavailable(f"{self.location} refused the request ({(error.code or '')[:60]}).", hint) from None
        except (MinioException, urllib3.exceptions.HTTPError, ParseError):
            hint = "Check the endpoint, the network and HTTPS_PROXY."
            raise Unavailable(f"{self.location} cannot be reached.", hint) from None
        except ValueError:
            raise InvalidInput("The bucket's name or endpoint is malformed.", "Write s3://BUCKET/PREFIX.") from None


def _region_of(http: urllib3.PoolManager, bucket_url: str) -> str:
    """Ask for the bucket's region, which S3 names even in a refusal.

    The client's own look-up needs a permission that few keys have, and AWS_REGION is often another region.
    """
    try:
        reply = http.request("HEAD", bucket_url, retries=False)
    except urllib3.exceptions.HTTPError:
        return ""  # The request that follows says what is wrong.
    region = reply.headers.get("x-amz-bucket-region", "")
    return region if re.fullmatch(r"[a-z0-9-]{1,64}", region) else ""
