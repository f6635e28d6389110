"""Serves the routes for the identity key, trusted keys, the passphrase and the recovery code."""

from django.http import HttpRequest
from ninja import Field, Router, Schema

from strands import identity, live, recovery

router = Router()


class Keys(Schema):
    own: identity.Author
    trusted: list[identity.Author]
    has_recovery_code: bool


class TrustIn(Schema):
    key: str
    name: str = ""


class IdentityOut(Schema):
    text: str = Field(description="The identity file: the secret key under the passphrase.")


class IdentityPassphrase(Schema):
    passphrase: str


class IdentityIn(IdentityOut, IdentityPassphrase):
    pass


class PassphraseChange(Schema):
    current: str = Field("", description="Needed if the store has a passphrase.")
    new: str = Field(description="Empty: keep the key in the OS keychain, or else in a file.")


class RecoveryCode(Schema):
    code: str


@router.get("", response=Keys)
def list_keys(request: HttpRequest) -> dict[str, object]:
    own, has_code = identity.author(identity.public_key()), live.current().home.recovery.exists()
    return {"own": own, "trusted": identity.trusted(), "has_recovery_code": has_code}


@router.post("/trusted", response=identity.Author)
def trust_key(request: HttpRequest, body: TrustIn) -> identity.Author:
    return identity.trust(body.key, body.name)


@router.delete("/trusted", response={204: None})
def distrust_key(request: HttpRequest, key: str) -> None:
    """Stop trusting a key. `key` is a public key, a fingerprint or a name."""
    identity.distrust(key)


@router.post("/identity/export", response=IdentityOut)
def export_identity(request: HttpRequest, body: IdentityPassphrase) -> dict[str, str]:
    return {"text": identity.export_identity(body.passphrase)}


@router.post("/identity/import", response=identity.Author)
def import_identity(request: HttpRequest, body: IdentityIn) -> identity.Author:
    return identity.import_identity(body.text, body.passphrase)


@router.post("/passphrase", response={204: None})
def change_passphrase(request: HttpRequest, body: PassphraseChange) -> None:
    recovery.change_passphrase(live.current().home, current=body.current, new=body.new)


@router.post("/recovery-code", response=RecoveryCode)
def new_recovery_code(request: HttpRequest) -> dict[str, str]:
    """Make a recovery code, which is shown only once. An earlier code stops working."""
    return {"code": recovery.new_code(live.current().home, live.current().key)}
