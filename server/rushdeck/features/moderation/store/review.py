"""A moderator's review of a case: its evidence, its sealed replay, and its dismissal."""

from sqlalchemy import Connection

from rushdeck.features.audit.model import Act
from rushdeck.features.audit.store import is_recorded, record
from rushdeck.features.fairplay.store import evidence
from rushdeck.features.moderation.store.actions import require_impartial
from rushdeck.features.races.model import seal
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.store.seen_deals import has_seen, note_seen
from rushdeck.features.reports.store import close_reports, subject_if_open
from rushdeck.features.tournaments.store.read import load_tournament
from rushdeck.protocol import ErrorCode, Evidence, EvidencePage, EvidenceQuery, Refusal


def open_replay(conn: Connection, act: Act, race_id: str) -> Race:
    """If the race's deal is sealed, the moderator gives up playing it."""
    race, moderator_id = load_race(conn, race_id), act.by.moderator_id
    assert moderator_id, "Only the console opens replays."
    seal.require_reviewable(race)
    if seal.is_unsealed(race):
        return race
    if race.tournament_id and race.round:
        round = load_tournament(conn, race.tournament_id).round(race.round)
        if round.phase == "seating":  # The moderator's own table may be yet to come.
            message = "That round is still seating its entrants. Try again in a second."
            raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=1)
    note_seen(conn, moderator_id, race)
    if not is_recorded(conn, "open_sealed_replay", race_id=race_id, moderator_id=moderator_id):
        record(conn, act, "open_sealed_replay", race_id=race_id)
    return race


def dismiss_report(conn: Connection, act: Act, report_id: int) -> None:
    """With those that it is merged with."""
    if (subject := subject_if_open(conn, report_id)) is None:
        return
    player_id, race_id, name, seat = subject
    require_impartial(act, player_id)
    if close_reports(conn, player_id, act.at, race_id=race_id, name=name):
        record(conn, act, "dismiss_report", player_id=player_id, race_id=race_id or None, seat=seat)


def list_evidence(conn: Connection, query: EvidenceQuery) -> EvidencePage:
    if query.player is not None:
        return evidence.evidence_of_player(conn, query.player, query)
    return evidence.evidence_page(conn, query, reviewed=query.reviewed)


def read_evidence(conn: Connection, moderator_id: str, race_id: str, seat: int) -> Evidence:
    seen = has_seen(conn, moderator_id, load_race(conn, race_id))
    return _require(evidence.evidence_of_seat(conn, race_id, seat, has_seen_replay=seen))


def dismiss_evidence(conn: Connection, act: Act, race_id: str, seat: int) -> None:
    player_id = _require(evidence.evidence_of_seat(conn, race_id, seat)).player.id
    require_impartial(act, player_id)
    if evidence.mark_reviewed(conn, race_id, seat):
        record(conn, act, "dismiss_evidence", player_id=player_id, race_id=race_id, seat=seat)


def _require(found: Evidence | None) -> Evidence:
    if found is None:
        raise Refusal(ErrorCode.NOT_FOUND, "There is no evidence about that result.")
    return found
