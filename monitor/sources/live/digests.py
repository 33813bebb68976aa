"""Telling whether a pull brought anything that the last one did not."""

import hashlib


def digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=8).hexdigest()
