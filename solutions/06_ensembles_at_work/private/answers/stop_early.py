import numpy as np


# %% right plain
def stop_early(losses, patience):
    lowest, best, waited = np.inf, 0, 0
    for t, loss in enumerate(losses, 1):
        if loss < lowest:
            lowest, best, waited = loss, t, 0
        else:
            waited += 1
        if waited >= patience:
            return best, t
    return best, len(losses)


# %% right by-prefixes
def stop_early(losses, patience):
    for last in range(1, len(losses) + 1):
        best = np.argmin(losses[:last]) + 1
        if last - best >= patience:
            break
    return [best, last]


# %% right while-there-is-patience
def stop_early(losses, patience):
    best = run = 0
    while run + 1 < len(losses) and run - best < patience:
        run += 1
        best = run if losses[run] < losses[best] else best
    return np.array([best, run]) + 1


# %% wrong rounds-from-zero
# > These are positions in the array, which start at 0. Rounds count from 1.
# - enumerate(losses, 1)
# + enumerate(losses)
# - best, len(losses)
# + best, len(losses) - 1

# %% wrong rounds-from-zero
# - enumerate(losses, 1)
# + enumerate(losses)

# %% wrong best-from-zero
# > The last round is right, but the best is a position in the array. Rounds count from 1.
# - loss, t, 0
# + loss, t - 1, 0

# %% wrong waits-a-round-too-long
# > It runs one round more than the patience allows. With a patience of 2, the second round in a row
# > without a new best is the last.
# - waited >= patience
# + waited > patience

# %% wrong tie-beats-the-best
# > A loss that only equals the best is taken for a new best. It must be strictly lower.
# - loss < lowest
# + loss <= lowest

# %% wrong small-gains-ignored
# > A small gain is not counted as a new best. Any lower loss counts, however little lower it is.
# - loss < lowest
# + loss < lowest - 0.01

# %% wrong tie-costs-no-patience
# > A loss that equals the best uses up no patience here. It has failed to beat the best, like any
# > other.
# - else:
# + elif loss > lowest:

# %% wrong patience-never-renewed
# > Bad rounds are added up over the whole run. A new best gives all of the patience back.
# - loss, t, 0
# + loss, t, waited

# %% wrong compared-with-previous
# > Each round is compared with the one before it. It is the best so far that must be beaten.
# - waited += 1
# + lowest, waited = loss, waited + 1

# %% wrong compared-with-previous
# - waited += 1
# + waited = 0 if loss < losses[t - 2] else waited + 1

# %% wrong looks-past-the-stop
# > The best round is taken from the whole curve. Rounds after the stop were never run, so they
# > cannot be kept.
# - return best, t
# + return np.argmin(losses) + 1, t


# %% wrong looks-past-the-stop
def stop_early(losses, patience):
    best = np.argmin(losses) + 1
    return best, min(best + patience, len(losses))


# %% wrong never-stops
# > Every round is run, whatever the patience. The loop has to end when it is used up.
# - waited >= patience
# + False

# %% wrong runs-past-the-end
# > When the losses end first, the last round comes out beyond them. It is then the final round.
# - best, len(losses)
# + best, best + patience

# %% wrong nothing-if-patience-lasts
# > Nothing is returned when the losses end before the patience does.
# - return best, len(losses)
# + return None

# %% wrong keeps-the-final-round
# > When the losses end first, the final round is kept. The best one is still the one to keep.
# - best, len(losses)
# + len(losses), len(losses)

# %% wrong loss-for-round
# > The first result is the lowest loss. It should be the round in which that came.
# - return best, t
# + return lowest, t
# - return best, len
# + return lowest, len

# %% wrong highest-loss-kept
# > A higher value is taken to be better. This is a loss, so lower is better.
# - np.inf
# + -np.inf
# - loss < lowest
# + loss > lowest

# %% wrong best-starts-too-low
# > The best loss starts at 1, so a curve that begins above that has no best. The first round
# > is always the best so far.
# - np.inf
# + 1
