"""Manages this home's own key, and the keys that it trusts."""

from dataclasses import dataclass

from nacl.signing import SigningKey
from pydantic import BaseModel, ValidationError

from memory.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from memory.db.transactions import writing_locally
from memory.validation import clean_label
from strands import public_keys
from strands.dna import envelope
from strands.dna.manifest import PassphraseSlot
from strands.models import Channel, Identity, TrustedKey


@dataclass(frozen=True)
class Author:
    key: str
    fingerprint: str
    name: str
    is_own: bool
    is_trusted: bool


class Untrusted(Forbidden):
    code = "untrusted"


class IdentityFile(BaseModel):
    helix_identity: int = 1
    public_key: str
    seed: PassphraseSlot


def existing() -> SigningKey | None:
    seed = Identity.objects.values_list("seed", flat=True).first()
    return SigningKey(bytes(seed)) if seed else None


def signing_key() -> SigningKey:
    """Return this home's signing key, which is made on first use."""
    if key := existing():
        return key
    with writing_locally():
        row = Identity.objects.get_or_create(pk=1, defaults={"seed": bytes(SigningKey.generate())})[0]
    return SigningKey(bytes(row.seed))


def public_key() -> str:
    return public_keys.spell(signing_key().verify_key)


def author(key: str) -> Author:
    own, known = existing(), TrustedKey.objects.filter(key=key).first()
    is_own = own is not None and public_keys.spell(own.verify_key) == key
    return Author(key, public_keys.fingerprint(key), known.name if known else "", is_own, is_own or known is not None)


def require_trusted(key: str, *, vouched: str) -> None:
    """Require a key to be trusted or vouched for.

    `vouched` is the fingerprint that the user was shown and accepted, so a file swapped since then fails.
    """
    signer = author(key)
    if not signer.is_trusted and vouched.strip().lower() not in (signer.fingerprint, key):
        raise Untrusted(
            f"It is signed by a key that you have not trusted: {signer.fingerprint}. Nothing was changed.",
            "Check that fingerprint with its owner, who sees it in `helix keys`, and then accept it.",
        )


def trust(key: str, name: str = "") -> Author:
    key, name = public_keys.canonical(key), clean_label(name, field="name")
    if not author(key).is_own:
        with writing_locally():
            TrustedKey.objects.update_or_create(key=key, defaults={"name": name} if name else {})
    return author(key)


def trusted() -> list[Author]:
    return [author(key) for key in TrustedKey.objects.order_by("at").values_list("key", flat=True)]


def find(keys: list[str], wanted: str) -> str:
    """Return the one key that has this spelling, fingerprint or name."""
    names = {wanted.strip(), wanted.strip().lower()} - {""}
    found = [each.key for each in map(author, keys) if names & {each.key, each.fingerprint, each.name}]
    if len(found) != 1:
        raise NotFound(
            "That names no key, or several.", "Give the fingerprint from `helix keys` or `helix sync status`."
        )
    return found[0]


def distrust(wanted: str) -> None:
    with writing_locally():
        TrustedKey.objects.filter(key=find([each.key for each in trusted()], wanted)).delete()


def export_identity(passphrase: str) -> str:
    if not passphrase:
        raise InvalidInput("The identity key leaves Helix only under a passphrase.", "Give one.")
    slot = envelope.wrap_with_passphrase(bytes(signing_key()), passphrase)
    return IdentityFile(public_key=public_key(), seed=slot).model_dump_json(indent=2)


def import_identity(text: str, passphrase: str) -> Author:
    """Replace this home's identity.

    The key that it replaces stays trusted, so that this home's older exports still open without a question.
    """
    try:
        slot = IdentityFile.model_validate_json(text).seed
    except ValidationError:
        raise InvalidInput("That is not a Helix identity file.", "`helix keys export` writes one.") from None
    key = SigningKey(envelope.unwrap_with_passphrase(slot, passphrase))
    with writing_locally():
        earlier = existing()
        if earlier != key and Channel.objects.exists():
            raise Conflict("This home syncs under its present key.", "Run `helix sync leave` first.")
        Identity.objects.update_or_create(pk=1, defaults={"seed": bytes(key)})
        if earlier and earlier != key:
            trust(public_keys.spell(earlier.verify_key), "this home's earlier key")
    return author(public_key())
