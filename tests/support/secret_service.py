"""A session bus of the test's own, with just enough of the Secret Service on it for `keyring`'s real backend."""

import subprocess
import tempfile
import threading
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

# It names no services, so the bus can never start the machine's own keychain.
_CONFIG = """<busconfig><type>session</type><listen>unix:path={folder}/bus</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@contextmanager
def session_bus():
    """Yields the folder that holds its socket. It is not under `tmp_path`, since a socket's path must be short."""
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder, "bus.conf")).write_text(_CONFIG.format(folder=folder))
        command = ["dbus-daemon", f"--config-file={config}", "--nofork", "--print-address"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as bus:
            try:
                bus.stdout.readline()
                yield Path(folder)
            finally:
                bus.kill()


class SecretService:
    def __init__(self, folder):
        from jeepney.bus_messages import message_bus
        from jeepney.io.blocking import open_dbus_connection

        self.items, self.is_locked, self._numbers = {}, False, count()
        self.environment = {
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/bus",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.SecretService.Keyring",
        }
        self._bus = open_dbus_connection(self.environment["DBUS_SESSION_BUS_ADDRESS"])
        self._bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.secrets"))
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        from jeepney import HeaderFields, MessageType, new_error, new_method_return

        with closing(self._bus), suppress(OSError):  # It ends with the bus.
            while call := self._bus.receive():
                if call.header.message_type is MessageType.method_call:
                    fields = call.header.fields
                    answer = self._answer(fields[HeaderFields.path], fields[HeaderFields.member], *call.body)
                    refusal = new_error(call, "org.freedesktop.DBus.Error.NotSupported")
                    self._bus.send(new_method_return(call, *answer) if answer else refusal)

    def _answer(self, path, method, *arguments):
        match method, *arguments:
            case "Get", _, name:
                return "v", (("b", self.is_locked) if name == "Locked" else ("s", "Tests"),)
            case "OpenSession", "plain", _:
                return "vo", (("s", ""), "/session")
            case "Unlock", _:  # As when the user dismisses the prompt.
                return "aoo", ([], "/")
            case "CreateItem", properties, secret, _:
                item = f"/items/{next(self._numbers)}"
                self.items[item] = properties["org.freedesktop.Secret.Item.Attributes"][1], secret
                return "oo", (item, "/")
            case "SearchItems", wanted:
                return "ao", ([item for item, (held, _) in self.items.items() if wanted.items() <= held.items()],)
            case "GetSecret", _:
                return "(oayays)", (self.items[path][1],)
            case ["Delete"]:
                del self.items[path]
                return "o", ("/",)
