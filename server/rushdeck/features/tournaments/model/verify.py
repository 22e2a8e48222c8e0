"""Checking the standings of a tournament that is over against the replays of its rounds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple, TypeAlias

from rushdeck.features.replays.model.verify import Fault, verify_deal, verify_replay
from rushdeck.features.tournaments.model import scoring
from rushdeck.features.tournaments.model.scoring import Played, Score
from rushdeck.protocol import Race, Replay, Round, RoundResult, Standing, Tournament
from rushdeck.rules import VARIANTS, Variant

CLOCK_TOLERANCE = timedelta(minutes=1)
"""A round and its races are stamped by different requests, which may wait for each other."""


class _Game(NamedTuple):
    played: Played
    race_id: str
    seat: int
    points: int = 0

    @property
    def score(self) -> Score:
        return Score.of(self.played, self.points)


_Games: TypeAlias = dict[int, _Game]
"""One player's, by round."""


class Findings(NamedTuple):
    """What is no fault, but rests on the server's word."""

    unranked: list[str]
    """The ids of those who played, and are not in the standings."""
    struck: list[tuple[int, str]]
    """Each struck result's round, and its player's id."""
    doubtful_cuts: list[str]
    """A sentence for each cut that today's totals do not bear out."""


class TournamentAudit:
    """Give it every replay of the tournament, and then the whole standings.

    Players are compared by id: a name may change between two downloads.
    """

    def __init__(self, tournament: Tournament, variants: Mapping[str, Variant] = VARIANTS) -> None:
        self._tournament, self._variants = tournament, variants
        self._games: dict[int, dict[str, _Game]] = defaultdict(dict)
        """By round, and then by player."""
        self._check_rounds()

    def add_replay(self, replay: Replay) -> None:
        race = replay.race
        try:
            verify_replay(replay, variants=self._variants)
            round = self._round_of(replay)
            _check_terms(race, round)
            for seat in race.seats:
                if seat.player.id in self._games[round.round]:
                    raise Fault(f"Seat {seat.seat} is its player's second game of the round.")
                played = Played(seat.status, seat.n, seat.foundation, seat.time_ms, seat.struck)
                self._games[round.round][seat.player.id] = _Game(played, race.id, seat.seat)
        except Fault as fault:
            raise Fault(f"Race {race.id[:40]}: {fault}") from fault

    def check_standings(self, entries: Sequence[Standing], total: int) -> Findings:
        """`entries` is the whole table, in its order."""
        if len(entries) != total:
            raise Fault(f"The standings say that they have {total} rows, but have {len(entries)}.")
        games = self._scored_games()
        self._check_rows(entries, games)
        ranked = {entry.player.id for entry in entries}
        unranked = [who for who in games if who not in ranked]
        struck = sorted(
            (number, who)
            for who, own in games.items()
            for number, game in own.items()
            if game.played.struck
        )
        # A cut is final once the next round opens, but what it went by is not. A strike or a change
        # of rounds alters the totals, and an entrant whose kick or ban is undone comes back as out.
        may_differ = self._tournament.drop_worst or self._tournament.status == "cancelled"
        doubts = []
        for cut in self._cuts():
            contenders = [e for e in entries if (e.out_after or cut.round) >= cut.round]
            # Whoever had withdrawn by the cut took no place in it, and cannot have come back.
            contenders = [e for e in contenders if not (e.withdrawn and e.out_after == cut.round)]
            went_on = [entry for entry in contenders if entry.out_after != cut.round]
            were_totals_same = not (may_differ or any(n <= cut.round for n, _ in struck))
            if were_totals_same and (surplus := self._misplaced(cut, went_on, games, [])):
                raise Fault(surplus)
            if doubt := self._misplaced(cut, contenders, games, unranked):
                doubts.append(doubt)
        return Findings(unranked, struck, doubts)

    def _check_rounds(self) -> None:
        tournament, seeds = self._tournament, set()
        rounds = tournament.rounds
        is_over = all(round.status in ("finished", "cancelled") for round in rounds)
        if tournament.status not in ("finished", "cancelled") or not is_over:
            raise Fault("The tournament is not over, so its standings cannot be checked yet.")
        if [round.round for round in rounds] != list(range(1, len(rounds) + 1)):
            raise Fault("The rounds are not numbered from 1 in order.")
        if not 0 <= tournament.drop_worst < len(rounds):
            raise Fault("The tournament has no round that counts.")
        if tournament.status == "finished" and len(self._finished()) < len(rounds):
            raise Fault("The tournament is called finished, but a round of it was cancelled.")
        for round in rounds:
            # A round that was cancelled before it opened, or lost to an outage, shows no deal.
            if round.commitment is None or (round.seed is None and round.status == "cancelled"):
                continue
            try:
                verify_deal(
                    tournament.variant, round.seed, round.commitment, round.solution, self._variants
                )
                if round.seed in seeds:
                    raise Fault("Its deal is that of an earlier round.")
            except Fault as fault:
                raise Fault(f"Round {round.round}: {fault}") from fault
            seeds.add(round.seed)

    def _finished(self) -> list[Round]:
        return [round for round in self._tournament.rounds if round.status == "finished"]

    def _cuts(self) -> list[Round]:
        last = self._tournament.rounds[-1]
        return [round for round in self._finished() if round.qualify and round is not last]

    @property
    def _counted_rounds(self) -> int:
        return len(self._tournament.rounds) - self._tournament.drop_worst

    def _round_of(self, replay: Replay) -> Round:
        tournament, number = self._tournament, replay.race.round or 0
        if replay.race.tournament_id != tournament.id or not 1 <= number <= len(tournament.rounds):
            raise Fault("It is not a race of this tournament.")
        round = tournament.rounds[number - 1]
        deal = replay.variant, replay.seed, replay.commitment
        if deal != (tournament.variant, round.seed, round.commitment):
            raise Fault(f"It was not played on the deal of round {number}.")
        return round

    def _scored_games(self) -> dict[str, _Games]:
        """By player. A cancelled round is not scored."""
        scored: dict[str, _Games] = defaultdict(dict)
        for round in self._finished():
            games = self._games[round.round]
            points = scoring.round_points({who: game.played for who, game in games.items()})
            for who, game in games.items():
                scored[who][round.round] = game._replace(points=points[who])
        return dict(scored)

    def _check_rows(self, entries: Iterable[Standing], games: dict[str, _Games]) -> None:
        seen, above, rank = set(), None, 0
        cuts = {round.round for round in self._cuts()}
        for row, entry in enumerate(entries, start=1):
            try:
                if entry.player.id in seen:
                    raise Fault("Its player has another row.")
                seen.add(entry.player.id)
                own = games.get(entry.player.id, {})
                order = self._check_total(entry, own).order(entry.out_after)
                if entry.out_after is not None and entry.out_after not in cuts:
                    raise Fault(f"It is out after round {entry.out_after}, which had no cut.")
                if entry.out_after and max(own, default=0) > entry.out_after:
                    raise Fault(f"It is out after round {entry.out_after}, but played on.")
                if above and order < above:
                    raise Fault("It stands below a worse total.")
                above, rank = order, rank if order == above else row
                _compare("Its rank", entry.rank, rank)
            except Fault as fault:
                raise Fault(f"Row {row} ({entry.player.name[:40]}): {fault}") from fault

    def _check_total(self, entry: Standing, games: _Games) -> Score:
        _compare("Its list of rounds", [result.round for result in entry.rounds], list(games))
        scores = {number: game.score for number, game in games.items()}
        counted = scoring.counted(scores, self._counted_rounds)
        for result in entry.rounds:
            _check_result(result, games[result.round], dropped=result.round not in counted)
        total = scoring.total(scores, self._counted_rounds).score
        for field, found in total._asdict().items():
            _compare(f"Its total `{field}`", getattr(entry, field), found)
        return total

    def _misplaced(
        self, cut: Round, contenders: list[Standing], games: dict[str, _Games], unranked: list[str]
    ) -> str | None:
        """Who is on the wrong side of a cut. The `unranked` may or may not have had places."""

        def total_then(who: str) -> Score:
            so_far = {n: game.score for n, game in games.get(who, {}).items() if n <= cut.round}
            return scoring.total(so_far, self._counted_rounds).score

        totals, places = [total_then(entry.player.id) for entry in contenders], cut.qualify or 0
        may_go_on = scoring.last_to_qualify(totals, places)
        must_go_on = scoring.last_to_qualify([*totals, *map(total_then, unranked)], places)
        for entry, total in zip(contenders, totals, strict=True):
            name, is_out = entry.player.name[:40], entry.out_after == cut.round
            if is_out and must_go_on and total.order() <= must_go_on:
                return f"{name} is out after round {cut.round}, but had qualified."
            if not is_out and may_go_on and total.order() > may_go_on:
                return f"{name} went on after round {cut.round}, but had not qualified."
        return None


def _check_terms(race: Race, round: Round) -> None:
    if race.time_limit_s > round.time_limit_s:
        raise Fault(f"It was given {race.time_limit_s} s, and the round has {round.time_limit_s}.")
    opens, made, closes = round.opens_at, race.created_at, round.closes_at
    if not (opens and closes and opens.tzinfo and closes.tzinfo and made.tzinfo):
        raise Fault("It and its round must have their times, each with a time zone.")
    if max(opens - made, made - closes) > CLOCK_TOLERANCE:
        raise Fault(f"It was not begun while round {round.round} was open.")


def _check_result(result: RoundResult, game: _Game, *, dropped: bool) -> None:
    found = game._asdict() | game.played._asdict() | {"dropped": dropped}
    for field in (
        "race_id",
        "seat",
        "status",
        "foundation",
        "time_ms",
        "struck",
        "points",
        "dropped",
    ):
        _compare(f"Its `{field}` in round {result.round}", getattr(result, field), found[field])


def _compare(what: str, claimed: object, found: object) -> None:
    if claimed != found:
        raise Fault(f"{what} is given as {claimed!s:.200}, but play gives {found}.")
