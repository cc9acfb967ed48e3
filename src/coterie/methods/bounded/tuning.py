"""Every constant of the engine that was chosen by trial. After a change, run `python -m benchmarks.core`."""

# The schedule.
MOST_SWEEPS = 6  # of one level; what still moves then is mostly noise, and the later steps mend the rest
SETTLED = 0.02  # a sweep that moves no more than this share of the nodes is the last
FEW_MERGES = 0.25  # and a level that merges no more than this share
SOFT_LIMIT = 1.5  # while the cap is soft, a community may reach so many times its size
SOFT_SWEEPS = 3  # the price of overflowing doubles so often before full communities close
MOST_PRICES = 30  # and so often before the spare communities are renewed
# Leiden rounds after the first result. Each gains a few thousandths for as much time again, which is worth it where the
# score itself is the aim.
ROUNDS = {"flow": 0, "modularity": 1}
UNCAPPED_ROUNDS = 2

# Prices, in links.
LINK_NATS = 3  # about what a link adds to the map equation, per unit of its exit
OVERFLOW_PENALTY = 1.0  # the first price: a community of twice the cap costs each member about their degree
UNDERSIZE_PENALTY = 10.0  # what it is worth to be rid of one crumb
FLOW_STRICTNESS = 2.5  # multiplies those two for `flow`, where people then end in solid communities more often
CRUMB = 4  # a group is a crumb below this size, or below the minimum if that is less
OWN_CUT = 4.0  # a group too small may cut this many times its own links to take members from its neighbours
SHARED_CUT = 500.0  # and all such groups together so many more, which in a small network places all who can be

# Repair.
FIRST_MINIMUM = 32  # a higher minimum is reached by doubling this one
LEAST_SEARCH, SEARCH_PER_LINK = 100_000_000, 100  # links that all groups may read in order to take members

# Choosing a move.
FLOW_CHANCE = 1.5  # multiplies chance in a community's appeal for `flow`, which wants smaller ones than modularity does
BENEFIT_OF_DOUBT = 0.1  # a move is priced even if its appeal falls short by this share of the node's weight
PATIENCE = 0.05  # the share of a node's weight that is added to its slack
MERGE_STIR = 0.4  # and the share that is taken from a person's when communities have merged
LEAST_GAIN = 1e-5  # per unit of the node's exit; below this, a gain may be rounding
TIED_DEGREE = 1023  # nodes are visited by rising degree, and all from this one up count as equal

# Cutting a sweep up. Costs are in links read.
VISIT_COST = 8  # of visiting a node at all
BATCHES = 64  # per sweep; with fewer, more proposals go stale
MOST_BATCH_COST = 1 << 17
CHUNK_COST = 2048
MOST_BATCH_CHUNKS = 64

# These change the time alone, never the result.
CALL_COST = 1 << 23  # the work between two returns to Python, where Ctrl-C is seen
MOST_THREADS = 12  # one thread applies all moves, so more would only spin
SPINS = 20_000  # a thread looks at the board so often before it offers its core to another
CACHED_NODES = 100_000  # a smaller level stays in the cache without prefetching
