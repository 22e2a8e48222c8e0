"""What an operator may call their site, and give as its contact."""

import re

from rushdeck.infra.common.text import is_printable

MAX_NAME_LENGTH = 40
MAX_CONTACT_LENGTH = 200

_CONTACT = re.compile(r"https?://[^\s/]\S*|[^\s@:/?]+@[^\s@:/?]+")


def parse_site_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not (0 < len(name) <= MAX_NAME_LENGTH and is_printable(name)):
        raise ValueError(f"A site's name has 1 to {MAX_NAME_LENGTH} visible characters.")
    return name


def parse_contact(typed: str) -> str | None:
    contact = typed.strip().removeprefix("mailto:")
    if contact and not (len(contact) <= MAX_CONTACT_LENGTH and _CONTACT.fullmatch(contact)):
        raise ValueError(
            "A contact is an e-mail address or an http(s) URL, "
            f"of at most {MAX_CONTACT_LENGTH} characters."
        )
    return contact or None
