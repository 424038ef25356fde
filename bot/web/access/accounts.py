"""Logins and their sessions. They live in Redis, so every server shares them."""

from __future__ import annotations

import asyncio
import hashlib
import hmac
import secrets
import unicodedata
from dataclasses import dataclass

import regex

from bot.storage.store import Store, key
from engine.errors import LakshanError
from engine.reading.text import normalise

SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 200
SESSION_SECONDS = 12 * 3600

_ACCOUNTS = key("console", "accounts")
_NAME = regex.compile(r"[\w.@ -]{1,40}")
_SCRYPT = {"n": 2**14, "r": 8, "p": 5}  # the 16 MB choice in OWASP's Password Storage Cheat Sheet


@dataclass(frozen=True)
class Account:
    name: str
    salt: str  # new with each password, so whatever is tied to it ends with that password
    digest: str
    cost: dict[str, int]

    @classmethod
    def new(cls, name: str, password: str) -> Account:
        if not SHORTEST_PASSWORD <= len(password.strip()) <= LONGEST_PASSWORD:
            raise LakshanError(f"A password needs {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
        salt = secrets.token_hex(16)
        return cls(checked_name(name), salt, _stretch(password, salt, _SCRYPT), _SCRYPT)


# Stands in for an unknown name, so that neither the answer nor its delay tells which names exist.
NOBODY = Account("", "no such login", "", _SCRYPT)


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name.strip()):
        raise LakshanError("A name has up to 40 letters, digits, spaces, or any of . @ - _")
    return " ".join(name.split())


def name_key(store: Store, name: str) -> str:
    """The same however a phone's keyboard capitalises or pads the name."""
    return store.vault.person("console name " + " ".join(normalise(name).split()))


async def save_account(store: Store, account: Account) -> None:
    await store.redis.hset(_ACCOUNTS, name_key(store, account.name), store.vault.seal(account))


async def remove_account(store: Store, name: str) -> bool:
    return bool(await store.redis.hdel(_ACCOUNTS, name_key(store, name)))


async def account_names(store: Store) -> list[str]:
    return sorted(store.vault.open(sealed)["name"] for sealed in await store.redis.hvals(_ACCOUNTS))


async def find_account(store: Store, name: str) -> Account:
    sealed = await store.redis.hget(_ACCOUNTS, name_key(store, name))
    return Account(**store.vault.open(sealed)) if sealed else NOBODY


async def is_password(account: Account, password: str) -> bool:
    # In a thread, because this process also answers the webhooks.
    digest = await asyncio.to_thread(_stretch, password, account.salt, account.cost)
    return hmac.compare_digest(digest, account.digest)


async def open_session(store: Store, account: Account) -> str:
    """Returns the token for the browser. Redis holds only its keyed hash."""
    token = secrets.token_urlsafe(32)
    sealed = store.vault.seal({"name": account.name, "salt": account.salt})
    await store.redis.set(_session(store, token), sealed, ex=SESSION_SECONDS)
    return token


async def session_name(store: Store, token: str) -> str | None:
    """Who is logged in. Nobody, once the password has changed or the login has been removed."""
    sealed = await store.redis.get(_session(store, token)) if token else None
    if sealed is None:
        return None
    session = store.vault.open(sealed)
    account = await find_account(store, session["name"])
    return account.name if account.salt == session["salt"] else None


async def close_session(store: Store, token: str) -> None:
    await store.redis.delete(_session(store, token))


def _session(store: Store, token: str) -> str:
    return key("console", "session", store.vault.person("console session " + token))


def _stretch(password: str, salt: str, cost: dict[str, int]) -> str:
    typed = unicodedata.normalize("NFKC", password.strip())
    return hashlib.scrypt(typed.encode(errors="replace"), salt=salt.encode(), **cost).hex()
