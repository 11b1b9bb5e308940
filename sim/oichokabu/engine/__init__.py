"""The Monte Carlo engine. The rest of the package imports only this face of it, and `chunks`."""

from oichokabu.engine.compile.events import on_compiling, try_the_cache
from oichokabu.engine.compile.keys import SOURCE_DIGEST
from oichokabu.engine.counterfactual import (
    COUNT,
    DRAW,
    SQUARES,
    STAKE,
    STAND,
    Counterfactuals,
    counterfactual_job,
)
from oichokabu.engine.frames import cell_frame, link_frame, outcome_frame
from oichokabu.engine.job import Job, Worker
from oichokabu.engine.kernel.ledger import Account
from oichokabu.engine.kernel.stake_charts import QTable
from oichokabu.engine.lanes import LANES
from oichokabu.engine.log import round_frames
from oichokabu.engine.loops.bankroll import (
    Bankroll,
    Histories,
    Payoffs,
    SampledWorker,
)
from oichokabu.engine.loops.bankroll_rounds import Rounds
from oichokabu.engine.loops.match import LearningWorker, MatchSetup
from oichokabu.engine.loops.match_tally import BINS_EACH_WAY, MatchTally
from oichokabu.engine.round_nets import round_nets_job
from oichokabu.engine.runner import Runner
from oichokabu.engine.stepping import SteppedLanes, Turn
from oichokabu.engine.tally import STAKES_OF, Cells, Tally, UnitSums
from oichokabu.engine.watching import BetsSeen, bets_seen

__all__ = [
    "BINS_EACH_WAY",
    "COUNT",
    "DRAW",
    "LANES",
    "SOURCE_DIGEST",
    "SQUARES",
    "STAKE",
    "STAKES_OF",
    "STAND",
    "Account",
    "Bankroll",
    "BetsSeen",
    "Cells",
    "Counterfactuals",
    "Histories",
    "Job",
    "LearningWorker",
    "MatchSetup",
    "MatchTally",
    "Payoffs",
    "QTable",
    "Rounds",
    "Runner",
    "SampledWorker",
    "SteppedLanes",
    "Tally",
    "Turn",
    "UnitSums",
    "Worker",
    "bets_seen",
    "cell_frame",
    "counterfactual_job",
    "link_frame",
    "on_compiling",
    "outcome_frame",
    "round_frames",
    "round_nets_job",
    "try_the_cache",
]
