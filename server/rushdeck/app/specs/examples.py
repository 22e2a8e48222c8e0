"""An example of each body and message. They are real structs, so they cannot drift in shape."""

from datetime import UTC, date, datetime, timedelta

from msgspec.structs import replace

from rushdeck import protocol as p
from rushdeck.app.specs.moderation_examples import moderation_examples
from rushdeck.app.specs.tournament_examples import TOURNAMENT_ID, tournament_examples

_VARIANT = "double-gold-rush"
_SEED = "example"
_COMMITMENT = "562e73a2434f2637c75794e673eadedb94ca41767b4e7ee7e0dee409500531d5"
_RACE_ID = "k3vrq2m7x5cwn4b6zhtd"
_TOKEN = "the-token-of-ada"
_CODE = "q4mzt-7hd2w-xk5bn-3rfve"
_START = datetime(2026, 3, 14, 9, 30, tzinfo=UTC)
_DAY = date(2026, 3, 14)
_ADA = p.Player("h7d2wsr4f6pa3ye5mq2u", "Ada")
_BO = p.Player("c4nx6tb2j7ke5wa3vrs4", "Bo")

_INVITE_CODE = "w5jq3zk7d2mf6xbn4tra"
_CLUB = p.Club(
    id="n6yb4qe2u7hs3kd5xw2c",
    name="Night Owls",
    invite_code=_INVITE_CODE,
    role="owner",
    members=2,
    created_at=_START,
)
_MEMBER = p.Member(_BO, "admin", _START)

_TOP_CARDS = ("3C", "3C", "KS", "AC", "AS", "JD", "QS", "TH", "2S", "QH")
_DEAL = p.Board(
    tableau=[p.Pile(down, [card]) for down, card in enumerate(_TOP_CARDS)],
    foundations=[0] * 8,
    waste=[],
    stock=49,
    pass_number=1,
    legal=["d", "t3>f", "t4>f", "t5>t6", "t9>t2"],
    can_undo=False,
)
_DRAWN = replace(_DEAL, waste=["9H", "9H", "JS"], stock=46, legal=[*_DEAL.legal, "w>t9"])

_SEAT = p.Seat(
    seat=0, player=_ADA, ready=True, status="playing", n=0, foundation=0, time_ms=0, rank=1
)
_RACE = p.Race(
    id=_RACE_ID,
    version=3,
    kind="custom",
    variant=_VARIANT,
    status="running",
    capacity=1,
    time_limit_s=1800,
    countdown_s=0,
    open=False,
    listed=False,
    rated=False,
    outage=False,
    custom_seed=True,
    proven=False,
    difficulty=None,
    day=None,
    commitment=_COMMITMENT,
    seed=None,
    solution=None,
    created_at=_START,
    starts_at=_START,
    ends_at=_START + timedelta(seconds=1800),
    finished_at=None,
    moved_to=None,
    rematch=None,
    seats=[_SEAT],
)
_EVENTS = [p.Event(1, 1200, "d"), p.Event(2, 2900, "t3>f"), p.Event(3, 5000, "resign")]
_FINISHED = replace(
    _RACE,
    version=4,
    status="finished",
    seed=_SEED,
    finished_at=_START + timedelta(seconds=5),
    seats=[replace(_SEAT, status="resigned", n=3, foundation=1, time_ms=2900)],
)
_ENTRY = p.Entry(
    rank=1, player=_ADA, foundation=104, time_ms=612_480, race_id=_RACE_ID, seat=0, flagged=False
)
_DAILY = p.Daily(
    day=_DAY,
    variant=_VARIANT,
    commitment=_COMMITMENT,
    closes_at=datetime(2026, 3, 15, tzinfo=UTC),
    seed=None,
    solution=None,
    difficulty="medium",
    entries=1,
    winner=None,
    attempt=None,
)
_RULES = p.VariantRules(
    id="thieves-rush",
    name="Thieves Rush",
    decks=2,
    pile_sizes=[4] * 10,
    face_up="all",
    building="same_suit",
    moves_runs=False,
    empty_pile="any",
    draws=[1],
)
_RECORD = p.VariantProfile(
    variant=_VARIANT,
    games=12,
    wins=5,
    firsts=3,
    best_time=p.BestTime(612_480, _RACE_ID),
    streak=p.Streak(current=2, best=4),
    rating=p.Rating(1540, provisional=False, races=10),
)
_WEEK_ENTRY = p.PeriodEntry(
    rank=1,
    player=_ADA,
    foundation=104,
    time_ms=612_480,
    flagged=False,
    days=[p.DayResult(_DAY, 104, 612_480, _RACE_ID)],
)
_RATING_ENTRY = p.RatingEntry(rank=1, player=_ADA, rating=1540, races=10, race_id=_RACE_ID)
_INVITATION = p.InboxRace(
    race_id=_RACE_ID,
    kind="custom",
    variant=_VARIANT,
    status="waiting",
    starts_at=None,
    role="invited",
    host=_BO,
    title="Lunch break",
    invited_by=_BO,
    rematch_of=None,
    players=[_BO],
    invited=[],
    taken=2,
    capacity=2,
    time_limit_s=1800,
    listed=False,
    off_list=False,
    closes_at=_START + timedelta(days=1),
    ends_at=None,
    seat=1,
    ready=False,
    ended=False,
    hosting=False,
)

_BODIES = (
    p.NewPlayer("Ada"),
    p.SignIn("Ada", "correct horse battery", "Laptop"),
    p.AccountChange(name="Ada L"),
    p.NewPassword("correct horse battery"),
    p.NewRecoveryCode(),
    p.TokenRequest("read", "Overlay"),
    p.ExternalUser("user-4711", "Ada"),
    p.NewRace(variant=_VARIANT, seats=1, countdown_s=0, seed=_SEED),
    p.NewBot("hard"),
    p.NewClub(_CLUB.name),
    p.ClubInvitation(_INVITE_CODE),
    p.RoleChange("admin"),
    p.NewMove(1, "d"),
    p.MatchRequest(_VARIANT),
    p.NewInvitations([_BO.id]),
    p.Kick(1, _BO.id),
)
_ANSWERS = (
    p.Credentials(_ADA, _TOKEN),
    p.Account(_ADA, has_password=False, created_at=_START),
    p.TokenList([p.TokenInfo("t5gxj2bn6c4ke7va3w2s", "Laptop", _START, current=True)]),
    p.SignInCode(_CODE, _START + timedelta(minutes=10)),
    p.AccountSummary(_ADA, recoverable=False),
    p.RecoveryCode(_CODE),
    p.Site("Night Owls Solitaire", "help@example.org"),
    p.VariantList([_RULES]),
    _RACE,
    p.RacePage([_FINISHED], next=None),
    p.BoardAt(0, _DEAL),
    p.Hint(0, ["t3>f"]),
    p.Replay(_FINISHED, _VARIANT, 1, _SEED, _COMMITMENT, None, [p.SeatReplay(0, _ADA, _EVENTS)]),
    p.Analysis("done", [p.SeatAnalysis(0, "no_win_found", None, None)], divergence=None),
    _DAILY,
    p.DailyPage([_DAILY], next=None),
    p.Leaderboard([_ENTRY], next=None, total=1),
    p.PeriodLeaderboard("2026-W11", [_WEEK_ENTRY], next=None, total=1),
    p.RatingLeaderboard([_RATING_ENTRY], next=None, total=1),
    p.Profile(_ADA, _START, [_RECORD]),
    p.RatingHistory([p.RatingPoint(_START, 1540, _RACE_ID)], next=None),
    p.Inbox([_INVITATION], rounds=[]),
    p.FoundPlayers([p.FoundPlayer(_BO.id, _BO.name, online=True)]),
    p.RivalList([p.Rival(_BO, True, _RACE_ID, _VARIANT, _START)]),
    p.BlockList([_BO]),
    _CLUB,
    p.ClubList([_CLUB]),
    _MEMBER,
    p.MemberPage([p.Member(_ADA, "owner", _START), _MEMBER], next=None),
    p.ResultPage([_FINISHED], next="WzEsMF0"),
    p.ErrorBody(p.ErrorDetail(p.ErrorCode.RACE_FULL, "Every seat is taken.")),
)
_MESSAGES = (
    p.Hello(_TOKEN),
    p.Ready(),
    p.Resign(),
    p.MakeMove(1, "d"),
    p.State(_RACE, seat=0, n=0, board=_DEAL, now=_START),
    p.RaceChanged(_FINISHED),
    p.Ack(1, "d", 1200, "playing", _DRAWN),
    p.Rejected(1, p.ErrorCode.ILLEGAL_MOVE, "The waste is empty.", state_n=0, board=_DEAL),
    p.Moved([p.Progress(seat=1, n=14, at_ms=21_350, foundation=3, status="playing")]),
    p.InboxChanged([_INVITATION], rounds=[]),
    p.Error(p.ErrorCode.BAD_MESSAGE, "A message is a JSON object with a type."),
)

EXAMPLES: dict[type, object] = {
    type(e): e
    for e in (
        *_BODIES,
        *_ANSWERS,
        *_MESSAGES,
        *tournament_examples(_RACE, _DEAL, _BO),
        *moderation_examples(_RACE, _ADA, _BO, _START),
    )
}

PATH_PARAMETERS = {
    "race_id": ("A race's id.", _RACE_ID),
    "player_id": ("A player's id.", _ADA.id),
    "club_id": ("A club's id.", _CLUB.id),
    "tournament_id": ("A tournament's id.", TOURNAMENT_ID),
    "report_id": ("A report's number.", 7),
    "round": ("A round's number, from 1.", 1),
    "token_id": ("A token's id, from the list of tokens.", "t5gxj2bn6c4ke7va3w2s"),
    "variant": ("A game's id.", _VARIANT),
    "day": ("`today`, or a UTC day as YYYY-MM-DD.", "today"),
    "week": ("`current`, or an ISO week such as 2026-W11.", "current"),
    "month": ("`current`, or a month such as 2026-03.", "current"),
    "seat": ("A seat's number, from 0.", 0),
    "n": ("How many events to apply. 0 is the deal.", 0),
}
"""What each name in a path stands for, and an example of it."""
