"""The examples of what is sent about tournaments."""

from datetime import datetime, timedelta

from msgspec.structs import asdict

from rushdeck import protocol as p

TOURNAMENT_ID = "w6jq3zt5n2hb7dy4kc5e"


def tournament_examples(race: p.Race, board: p.Board, organiser: p.Player) -> list[object]:
    """`race` is a running one, whose first seat's player stands for an entrant."""
    entrant, now = race.seats[0].player, race.created_at
    summary = p.TournamentSummary(
        id=TOURNAMENT_ID,
        name="Friday night",
        variant=race.variant,
        organiser=organiser,
        status="running",
        opens_at=now,
        round_count=1,
        entrants=1,
        club=None,
        listed=True,
        approval=False,
        repeat=None,
    )
    tournament = p.Tournament(
        **asdict(summary),
        rounds=[_window(now, race.commitment)],
        break_s=None,
        drop_worst=0,
        club_name=None,
        previous=None,
        next=None,
        current=None,
        pending=0,
        announcements=[p.Announcement("Good luck, everybody.", now)],
        commentators=[],
        entry=p.Entrant(entrant, "entered"),
        games=[p.OwnGame(1, race.id, ended=False)],
        can_organise=False,
        created_at=now,
        now=now,
    )
    score = {"points": 1000, "foundation": 1, "time_ms": 2900}
    rounds = [
        p.RoundResult(
            round=1,
            **score,
            race_id=race.id,
            seat=0,
            status="playing",
            dropped=False,
            struck=False,
            flagged=False,
        )
    ]
    standing = p.Standing(
        rank=1, player=entrant, **score, out_after=None, withdrawn=False, rounds=rounds
    )
    shown = p.CommentaryBoard(
        player=entrant,
        pinned=False,
        race_id=race.id,
        seat=0,
        status="playing",
        n=0,
        foundation=0,
        time_ms=0,
        board=board,
    )
    league = p.LeagueEntry(rank=1, player=entrant, points=2750, tournaments=3, wins=1)
    return [
        p.NewTournament(
            name=summary.name, variant=race.variant, rounds=[p.NewRound(window_s=3600)]
        ),
        p.TournamentChange(name="Friday evening"),
        p.RoundChoice(1),
        p.NewAttempt("5d0c7e1a9b3f4c28"),
        p.PlayerChoice(entrant.id),
        p.Strike(entrant.id, round=1),
        p.NewAnnouncement("Good luck, everybody."),
        tournament,
        p.TournamentPage([summary], next=None),
        p.EntrantPage([p.Entrant(entrant, "entered")], next=None),
        p.Standings([standing], next=None, total=1, live_round=1),
        p.Commentary(1, [shown]),
        p.LeagueTable("2026-03", [league], next=None, total=1),
    ]


def _window(opens_at: datetime, commitment: str) -> p.Round:
    return p.Round(
        round=1,
        status="running",
        is_open=True,
        planned_at=None,
        opens_at=opens_at,
        starts_at=None,
        closes_at=opens_at + timedelta(hours=1),
        window_s=3600,
        time_limit_s=1800,
        qualify=None,
        commitment=commitment,
        seed=None,
        solution=None,
        difficulty="medium",
    )
