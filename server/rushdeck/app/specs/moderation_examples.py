"""An example of each body and answer about reports and moderation."""

from datetime import datetime, timedelta

from rushdeck import protocol as p


def moderation_examples(
    race: p.Race, moderator: p.Player, player: p.Player, at: datetime
) -> list[object]:
    reason = "Every move comes after the same pause."
    signal = p.Signal("even_pace", "The pauses between 80 moves were nearly all alike.", [4, 5, 6])
    evidence = p.Evidence(
        race_id=race.id,
        seat=0,
        player=player,
        signals=[signal],
        variant=race.variant,
        foundation=104,
        time_ms=131_200,
        ended_at=at,
    )
    record = p.PlayerRecord(
        player=player,
        created_at=at,
        seen_at=at,
        online=False,
        has_password=False,
        moderator=False,
        ban=p.Ban("Playing with a script.", at, at + timedelta(days=7)),
        flagged=0,
        open_reports=1,
    )
    strike = p.Action(
        id=12,
        at=at,
        action="strike",
        source="console",
        moderator=moderator,
        player=player,
        race_id=race.id,
        seat=0,
        reason=reason,
    )
    report = p.Report(7, player, race.id, 0, None, 1, [p.ReportReason(moderator, reason, at)])
    result = p.PlayerResult(race.id, 0, race.variant, "daily", at, "won", 104, 131_200, False, True)
    return [
        p.NewReport(player=player.id, race_id=race.id, reason=reason),
        p.NewStrike(race.id, 0, reason),
        p.NewBan(player.id, "Playing with a script.", duration_s=7 * 86_400),
        p.NewName(player.id, "Player 7", "An offensive name."),
        p.OwnReport(7, player, race.id, reason, at),
        p.ReportPage([report], next=None),
        evidence,
        p.EvidencePage([evidence], next=None),
        p.ActionPage([strike], next=None),
        record,
        p.PlayerRecordPage([record], next=None),
        p.PlayerResultPage([result], next=None),
        p.Overview(840, 31, 2, 3, 12, 1, 1, [p.VariantOverview(race.variant, 200, 96, 57, 0)]),
    ]
