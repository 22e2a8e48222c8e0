"""An operator's list of words that a new name may not hold."""

from rushdeck.features.players.model.lookalikes import small_letters
from rushdeck.features.players.model.words import Words, ways_to_read, words_of
from rushdeck.protocol import ErrorCode, Refusal

MAX_ENTRIES = 5000
"""Each sign-up is compared with every one."""
MAX_ENTRY_LENGTH = 100


def parse_blocklist(text: str) -> dict[str, str]:
    """For each entry, a pattern for SQL's LIKE on `text_to_search`."""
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
            patterns[entry] = f"%{before}{' '.join(_words(entry))}{after}%"
    if len(patterns) > MAX_ENTRIES:
        raise Refusal(ErrorCode.BAD_REQUEST, f"A blocklist has at most {MAX_ENTRIES:,} entries.")
    return patterns


def text_to_search(name: str) -> tuple[str, list[str]]:
    """A line for each way to read the name, and the patterns of entries that it spells in full.

    Its words are run together only for those, or `*kale*` would refuse Erika Lee.
    """
    ways = sorted(ways_to_read(name))
    ends = [(before, after) for before in ("", " ") for after in ("", " ")]
    whole = {f"%{before}{''.join(words)}{after}%" for words in ways for before, after in ends}
    return "\n".join(f" {' '.join(words)} " for words in ways), sorted(whole)


def _words(entry: str) -> Words:
    return words_of(small_letters(entry.strip("*")))


def _fault(entry: str) -> str | None:
    if len(entry) > MAX_ENTRY_LENGTH:
        return f"has over {MAX_ENTRY_LENGTH} characters. Put each entry on a line of its own"
    if "\0" in entry:
        return "has a NUL character. Save the file as UTF-8"
    if not _words(entry):
        return "has no letter, digit or symbol"
    return "has a * that neither begins nor ends it" if "*" in entry.strip("*") else None
