import numpy as np


# %% right with-the-helpers
def coordinate_descent(H, y, n_rounds):
    a, chosen, steps = np.zeros(H.shape[1]), [], []
    for _ in range(n_rounds):
        j = choose_coordinate(exp_loss_gradient(a, H, y))
        step = line_search(a, j, H, y)
        a[j] += step
        chosen.append(j)
        steps.append(step)
    return chosen, steps


# %% right running-scores
def coordinate_descent(H, y, n_rounds):
    scores, chosen, steps = np.zeros(len(y)), np.zeros(n_rounds, int), np.zeros(n_rounds)
    for t in range(n_rounds):
        losses = np.exp(-y * scores)
        edges = (losses * y) @ H / losses.sum()
        chosen[t], steps[t] = edges.argmax(), np.arctanh(edges.max())
        scores += steps[t] * H[:, chosen[t]]
    return chosen, steps


# %% wrong coefficient-overwritten
def coordinate_descent(H, y, n_rounds):
    a, chosen, steps = np.zeros(H.shape[1]), [], []
    for _ in range(n_rounds):
        j = choose_coordinate(exp_loss_gradient(a, H, y))
        step = line_search(a, j, H, y)
        a[j] = step
        chosen.append(j)
        steps.append(step)
    return chosen, steps


# %% wrong coefficients-never-change: an integer array swallows the steps
def coordinate_descent(H, y, n_rounds):
    a, chosen, steps = np.zeros_like(H[0]), [], []
    for _ in range(n_rounds):
        j = choose_coordinate(exp_loss_gradient(a, H, y))
        step = line_search(a, j, H, y)
        a[j] += step
        chosen.append(j)
        steps.append(step)
    return chosen, steps


# %% wrong total-for-step
def coordinate_descent(H, y, n_rounds):
    a, chosen, steps = np.zeros(H.shape[1]), [], []
    for _ in range(n_rounds):
        j = choose_coordinate(exp_loss_gradient(a, H, y))
        step = line_search(a, j, H, y)
        a[j] += step
        chosen.append(j)
        steps.append(a[j])
    return chosen, steps


# %% wrong wrong-first-round
def coordinate_descent(H, y, n_rounds):
    a, chosen, steps = np.ones(H.shape[1]) / H.shape[1], [], []
    for _ in range(n_rounds):
        j = choose_coordinate(exp_loss_gradient(a, H, y))
        step = line_search(a, j, H, y)
        a[j] += step
        chosen.append(j)
        steps.append(step)
    return chosen, steps


# %% wrong wrong-number-of-rounds
def coordinate_descent(H, y, n_rounds):
    a, chosen, steps = np.zeros(H.shape[1]), [], []
    for _ in range(n_rounds + 1):
        j = choose_coordinate(exp_loss_gradient(a, H, y))
        step = line_search(a, j, H, y)
        a[j] += step
        chosen.append(j)
        steps.append(step)
    return chosen, steps
