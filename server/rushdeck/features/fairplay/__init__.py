"""Flagging results that no person could have played."""
