import keyring
import pytest
from keyring.backend import KeyringBackend

from helix_sdk.home import Home
from memory.core.errors import Forbidden, Unavailable
from strands import keys, live


class MemoryKeychain(KeyringBackend):
    """No desktop session runs here, so this stands in at `keyring`'s own seam."""

    priority = 0

    def __init__(self):
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def keychain():
    earlier, stand_in = keyring.get_keyring(), MemoryKeychain()
    keyring.set_keyring(stand_in)
    yield stand_in
    keyring.set_keyring(earlier)


def test_with_no_keychain_the_key_is_in_an_owner_only_file(home):
    assert keys.store_key(home, "") == keys.store_key(home, "")
    assert (keys.protection(home), home.key.stat().st_mode & 0o777) == ("file", 0o600)


def test_with_a_keychain_the_folder_alone_does_not_give_the_key(home, keychain):
    key = keys.store_key(home, "")
    assert (keys.protection(home), keys.store_key(home, "")) == ("keychain", key)
    assert key.hex() not in home.key.read_text()
    keychain.entries.clear()
    with pytest.raises(Unavailable, match="keychain"):
        keys.store_key(home, "")


def test_a_passphrase_takes_over_from_the_keychain_and_keeps_the_key(home, keychain):
    key = keys.store_key(home, "")
    assert keys.store_key(home, "caf\u00e9") == keys.store_key(home, "cafe\u0301") == key
    assert (keys.protection(home), keychain.entries) == ("passphrase", {})
    assert key.hex() not in home.key.read_text()
    with pytest.raises(keys.PassphraseNeeded):
        keys.store_key(home, "")
    with pytest.raises(Forbidden):
        keys.store_key(home, "cafe")


@pytest.mark.parametrize("key_file", [None, "", "[]", '{"protection": "file", "key": "' + "ab" * 32 + '"}'])
def test_a_missing_damaged_or_foreign_key_never_makes_a_new_store(store, key_file):
    store.note("Years of decisions")
    store.close()
    before = store.home.store.read_bytes()
    store.home.key.unlink() if key_file is None else store.home.key.write_text(key_file)
    with pytest.raises(Unavailable, match="Nothing was changed"):
        store.open()
    assert (store.home.store.read_bytes(), live.is_ready()) == (before, False)
