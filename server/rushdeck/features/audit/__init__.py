"""The audit log: everything that a moderator or the operator has done."""
