"""What an organiser may see of the evidence about their tournament's games."""

from sqlalchemy import Connection

from rushdeck.features.fairplay.store.evidence import evidence_for_organiser
from rushdeck.features.tournaments.store.read import load_tournament, require_organiser
from rushdeck.protocol import EvidencePage, PageQuery


def read_evidence(conn: Connection, id: str, player_id: str, query: PageQuery) -> EvidencePage:
    require_organiser(conn, load_tournament(conn, id), player_id)
    return evidence_for_organiser(conn, id, query)
