"""Runs a command beside a real S3 server on loopback: `python -m tests.support.s3 PATH_TO_WEED COMMAND...`."""

import io
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from minio import Minio

from tests.support.daemon import eventually

VARIABLE = "TEST_S3_SERVER"
BUCKET = "helix-tests"


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def seaweed(weed):
    """Yields the endpoint and its made-up keys."""
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    access, secret, address = "tests", secrets.token_hex(16), f"127.0.0.1:{ports['s3.port']}"
    with tempfile.TemporaryDirectory() as folder:
        user = {"name": access, "credentials": [{"accessKey": access, "secretKey": secret}], "actions": ["Admin"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [user]}))
        options = {
            **ports,
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.port.iceberg": 0,
            "master.volumeSizeLimitMB": 64,
        }
        command = [Path(weed).absolute(), "server", *(f"-{name}={value}" for name, value in options.items())]
        server = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            client = Minio(address, access_key=access, secret_key=secret, secure=False)
            eventually(lambda: _takes_writes(client, server), seconds=120)
            yield {"endpoint": f"http://{address}", "access_key": access, "secret_key": secret}
        finally:
            server.kill()
            server.wait()


def _takes_writes(client, server):
    assert server.poll() is None, "the S3 server stopped as it started"
    with suppress(Exception):
        if not client.bucket_exists(BUCKET):
            client.make_bucket(BUCKET)
        return client.put_object(BUCKET, "ready", io.BytesIO(b"1"), 1)


if __name__ == "__main__":
    with seaweed(sys.argv[1]) as details:
        sys.exit(subprocess.run(sys.argv[2:], env={**os.environ, VARIABLE: json.dumps(details)}).returncode)
