"""An operator's list of words that a new name may not hold."""

from rushdeck.features.players.model.lookalikes import words_of
from rushdeck.protocol import ErrorCode, Refusal

MAX_ENTRIES = 5000
"""Each sign-up is compared with every one."""
MAX_ENTRY_LENGTH = 100


def parse_blocklist(text: str) -> dict[str, str]:
    """For each entry, a pattern for SQL's LIKE on `lookalikes.spaced_words`."""
    if not text.strip():
        message = "The file is empty. To clear the list, give a file that has only a # comment."
        raise Refusal(ErrorCode.BAD_REQUEST, message)
    patterns = {}
    for number, line in enumerate(text.splitlines(), start=1):
        entry = " ".join(line.split())
        if entry and not entry.startswith("#"):
            if fault := _fault(entry):
                raise Refusal(ErrorCode.BAD_REQUEST, f"Line {number} {fault}.")
            before, after = ("" if end == "*" else " " for end in (entry[0], entry[-1]))
            patterns[entry] = f"%{before}{' '.join(words_of(entry.strip('*')))}{after}%"
    if len(patterns) > MAX_ENTRIES:
        raise Refusal(ErrorCode.BAD_REQUEST, f"A blocklist has at most {MAX_ENTRIES:,} entries.")
    return patterns


def _fault(entry: str) -> str | None:
    if len(entry) > MAX_ENTRY_LENGTH:
        return f"has over {MAX_ENTRY_LENGTH} characters. Put each entry on a line of its own"
    if "\0" in entry:
        return "has a NUL character. Save the file as UTF-8"
    if not words_of(entry.strip("*")):
        return "has no letter or digit"
    return "has a * that neither begins nor ends it" if "*" in entry.strip("*") else None
