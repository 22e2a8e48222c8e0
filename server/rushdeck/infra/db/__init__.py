"""Connections, transactions, migrations, backups and copies."""
