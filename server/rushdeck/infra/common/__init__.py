"""Pure helpers: ids, times, days, cursors and topics."""
