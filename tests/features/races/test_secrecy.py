"""Two deals that differ only in cards that a viewer has not seen look the same to that viewer."""

from datetime import date
from random import Random
from typing import get_args

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rushdeck import protocol
from rushdeck.features.daily.model.views import daily_view
from rushdeck.features.deals.model import Deal
from rushdeck.features.races.model import views
from rushdeck.features.races.model.game import Game
from rushdeck.features.races.model.race import Race, Seat, SeatEvent
from rushdeck.features.races.model.seal import SharedDeal
from rushdeck.features.tournaments.model import views as tournament_views
from rushdeck.features.tournaments.model.tournament import Phase, Round, Tournament
from rushdeck.protocol import ErrorCode, Player, Refusal
from rushdeck.rules import VARIANTS, commitment
from rushdeck.rules.deal import lay_out, shuffle
from tests.support.positions import random_move

VIEWER, RIVAL = Player("viewer", "Viewer"), Player("rival", "Rival")


def race_on(variant, seed, **more):
    is_alone = more.get("kind") in ("daily", "window_round")
    players = [VIEWER] if is_alone else [VIEWER, RIVAL]
    seats = [Seat(number=n, player=p) for n, p in enumerate(players)]
    fixed = {"id": "r", "capacity": 2, "creator_id": VIEWER.id, "created_at": 0, "active_at": 0}
    return Race(variant=variant.id, seed=seed, solution=f"d {seed}", seats=seats, **fixed, **more)


def play_at_random(start, random, length):
    games, moves = [Game(start)], []
    while len(moves) < length and games[-1].status == "playing":
        moves.append(random_move(games[-1].position, random))
        games.append(games[-1].after_move(moves[-1], len(moves)))
    return games, moves


def with_unseen_cards_shuffled(variant, cards, last, random):
    """Another deal, alike in every card that play up to `last` showed."""
    unseen, bottom = [], 0
    for size, pile in zip(variant.pile_sizes, last.tableau, strict=True):
        unseen += range(bottom, bottom + len(pile.down))
        bottom += size
    if last.pass_number == 1:
        unseen += range(len(cards) - len(last.stock), len(cards))
    swapped = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))
    return tuple(cards[swapped.get(index, index)] for index in range(len(cards)))


def all_that_is_sent(race, viewer, moves, start, rival_move):
    """The rival's progress is the same on both deals, but their move and their cards are not."""
    game, rivals_game = Game(start), Game(start._replace(waste=start.stock, stock=()))
    rivals_board = views.seat_board(1, rivals_game)
    sent = [views.summary(race, viewer), views.state(race, viewer, game, [rivals_board], 0)]
    race.status = "running"
    for n, move in enumerate(moves, 1):
        game = game.after_move(move, n)
        sent.append(views.state(race, viewer, game, [views.seat_board(0, game), rivals_board], n))
        sent.append(views.progress(race, SeatEvent(1, n, n, rival_move, 0, "playing"), rivals_game))
        if viewer == VIEWER.id:
            sent.append(views.ack(move.text, game))
            sent.append(views.rejected(n, Refusal(ErrorCode.ILLEGAL_MOVE, "No."), game))
    sealed = commitment(start.variant, race.seed).encode()
    return msgspec.json.encode(sent).replace(sealed, b"")


@settings(max_examples=60)
@given(st.sampled_from(list(VARIANTS.values())), st.integers(0, 10**9), st.integers(0, 200))
def test_a_player_learns_nothing_of_cards_they_have_not_seen(variant, number, length):
    random, cards = Random(number), shuffle(variant, str(number))
    games, moves = play_at_random(lay_out(variant, cards), random, length)
    twin = with_unseen_cards_shuffled(variant, cards, games[-1].position, random)

    one = all_that_is_sent(race_on(variant, "1"), VIEWER.id, moves, games[0].position, "w>f")
    other = all_that_is_sent(race_on(variant, "2"), VIEWER.id, moves, lay_out(variant, twin), "d")
    assert one == other


@pytest.mark.parametrize("viewer", [None, "stranger"])
@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_a_spectator_learns_no_card_unless_the_race_is_open(variant, viewer):
    def sent(seed, is_open):
        start = lay_out(variant, shuffle(variant, seed))
        _, moves = play_at_random(start, Random(1), 10)
        return all_that_is_sent(race_on(variant, seed, open=is_open), viewer, moves, start, seed)

    assert sent("1", is_open=False) == sent("2", is_open=False)
    assert sent("1", is_open=True) != sent("2", is_open=True)


@pytest.mark.parametrize(
    ("facts", "public", "own"),
    [
        ({"status": "waiting"}, False, False),
        ({"status": "running"}, False, False),
        ({"status": "running", "open": True}, False, False),
        ({"status": "cancelled"}, False, False),
        ({"status": "finished"}, True, True),
        *(
            row
            for kind, is_alone in (("daily", True), ("window_round", True), ("live_round", False))
            for row in [
                ({"status": "running", "kind": kind}, False, False),
                ({"status": "running", "kind": kind, "shared_deal_unsealed": True}, False, False),
                ({"status": "cancelled", "kind": kind, "shared_deal_unsealed": True}, False, False),
                ({"status": "finished", "kind": kind}, False, is_alone),
                ({"status": "finished", "kind": kind, "shared_deal_unsealed": True}, True, True),
            ]
        ),
    ],
)
def test_the_seed_solution_and_replay_keep_their_seals(facts, public, own):
    race = race_on(VARIANTS["thieves-rush"], "the-secret", **facts)
    for viewer, may_replay in ((None, public), ("stranger", public), (VIEWER.id, own)):
        sent = [views.summary(race, viewer)]
        if may_replay:
            sent.append(views.replay(race, viewer, {}))
        else:
            with pytest.raises(Refusal, match="sealed"):
                views.replay(race, viewer, {})
        assert (b"the-secret" in msgspec.json.encode(sent)) == public

    if race.status == "finished":
        reviewed = views.replay_for_review(race, {})
        assert reviewed.seed == "the-secret"
        assert (b"the-secret" in msgspec.json.encode(replace(reviewed, seed=None))) == public
    else:
        with pytest.raises(Refusal, match="sealed"):
            views.replay_for_review(race, {})


@pytest.mark.parametrize("unsealed", [False, True])
def test_a_shared_deal_shows_only_through_its_commitment_until_it_is_unsealed(unsealed):
    def sent(seed):
        variant, day = VARIANTS["thieves-rush"], date(2026, 3, 10)
        facts = {"kind": "daily", "status": "finished", "shared_deal_unsealed": unsealed}
        race = race_on(variant, seed, day=day, **facts)
        shared = SharedDeal(variant.id, Deal(race.seed, race.solution), unsealed)
        daily = daily_view(day, shared, 1, None, views.summary(race, VIEWER.id))
        encoded = msgspec.json.encode([daily, views.replay(race, VIEWER.id, {})])
        return encoded.replace(commitment(variant, seed).encode(), b"")

    assert (sent("one") != sent("other")) == unsealed


@pytest.mark.parametrize("unsealed", [False, True])
@pytest.mark.parametrize("phase", get_args(Phase))
def test_a_round_shows_its_deal_only_through_its_commitment_until_it_is_unsealed(phase, unsealed):
    def sent(seed):
        variant = VARIANTS["thieves-rush"]
        shared = SharedDeal(variant.id, Deal(seed, f"d {seed}"), unsealed)
        rounds = [Round(number=1, time_limit_s=60, phase=phase, deal=shared)]
        tournament = Tournament(
            id="t",
            name="Cup",
            variant=variant.id,
            organiser_id=VIEWER.id,
            created_at=0,
            rounds=rounds,
        )
        details = tournament_views.Details(None, None, [], [], None, [], can_organise=True)
        encoded = msgspec.json.encode(tournament_views.whole(tournament, VIEWER, details, 0))
        return encoded.replace(commitment(variant, seed).encode(), b"")

    assert (sent("one") != sent("other")) == unsealed


def test_every_answer_that_can_hold_a_seed_or_a_solution_is_covered_here():
    holders = {
        name
        for name in protocol.__all__
        if {"seed", "solution"} & set(getattr(getattr(protocol, name), "__struct_fields__", ()))
    }
    assert holders - {"NewRace"} == {"Race", "Replay", "Daily", "Round"}
