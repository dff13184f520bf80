# %% [markdown]
# # 11 · Convergence
#
# **Training has stopped. Did it finish, and was it aiming at the right thing?**
#
# By the end you will be able to fit a model by gradient descent, read its loss curve, distrust a
# stopping rule, and tell a failure of the optimiser from a badly chosen objective.
#
# *About 40 minutes. You need gradients from calculus, costs from
# [lesson 02](02_precision_recall_f.ipynb), and the penalty λ from
# [lesson 07](07_features_and_regularization.ipynb).*

# %%
from collections.abc import Callable, Iterator
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

import lecture_helpers as lh
from lecture_helpers.exercises import check, hint, progress, question
from lecture_helpers.models.logistic import LogisticObjective
from lecture_helpers.models.optimisers import gradient_descent, newton
from lecture_helpers.plots import REFERENCE, use_style
from lecture_helpers.widgets import explore_descent

use_style()
SEED = 0

# %% [markdown]
# ## A spam filter of our own
#
# So far `fit` has been a closed box. It holds two things: an **objective** $J(w)$, which says how
# bad the weights $w$ are, and an **optimiser**, which searches for weights that make $J$ small.
# Either can fail without an error message. We will write both for the spam filter of lesson 00,
# after taking logarithms of its skewed counts and standardising them.

# %%
mail = lh.load_dataset("email")
X, X_val, y, y_val = train_test_split(
    np.log1p(mail.X), mail.y.to_numpy(), test_size=0.4, stratify=mail.y, random_state=SEED
)
scaler = StandardScaler().fit(X)
X, X_val = scaler.transform(X), scaler.transform(X_val)
n, zeros = len(y), np.zeros(21)  # an intercept and 20 weights
mail

# %% [markdown]
# Logistic regression gives an email the score $z = w_0 + \sum_j w_j x_j$, and turns it into a
# probability of spam, $p = 1 / (1 + e^{-z})$. The **likelihood** is the probability that it gives
# to all the training labels together, $\prod_i p_i^{y_i} (1 - p_i)^{1 - y_i}$. We want that high,
# so we minimise the negative of its logarithm, divided by $n$. That is the mean **log loss**. With
# a penalty on every weight but the intercept,
#
# $$J(w) = -\frac{1}{n} \sum_{i=1}^{n} \big[y_i \ln p_i + (1 - y_i) \ln (1 - p_i)\big] +
# \frac{\lambda}{2} \sum_{j \ge 1} w_j^2.$$
#
# Its **gradient** $\nabla J$ is the list of its slopes, one for each weight:
#
# $$\frac{\partial J}{\partial w_j} = \frac{1}{n} \sum_{i=1}^{n} (p_i - y_i)\, x_{ij} + \lambda w_j.$$
#
# For the intercept, read $x_{i0} = 1$ and drop the last term. Lesson 07 added its penalty to a sum
# and we add ours to a mean, so $\lambda$ is on another scale here. scikit-learn's default is
# $\lambda = 1/n$, so we use that.


# %%
def scores(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    return w[0] + X @ w[1:]


def J(w: np.ndarray) -> float:
    p = 1 / (1 + np.exp(-scores(w, X)))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)) + w[1:] @ w[1:] / (2 * n)


def gradient(w: np.ndarray) -> np.ndarray:
    errors = 1 / (1 + np.exp(-scores(w, X))) - y
    return np.r_[errors.sum(), errors @ X + w[1:]] / n


# %% [markdown]
# The gradient points uphill, so **gradient descent** steps the other way, again and again:
# $w \leftarrow w - \eta\, \nabla J(w)$. The **step size** $\eta$, also called the learning rate,
# is ours to choose. This is *batch* descent, where every step reads all the rows. One pass through
# the rows is an **epoch**. We pick a cautious step, and stop when $J$ no longer changes much.
# **Predict** how our filter will compare with scikit-learn's, which minimises the same $J$.

# %%
w = zeros
for _ in range(10_000):
    previous, w = w, w - 0.001 * gradient(w)
    if abs(J(w) - J(previous)) < 0.001:
        print("Converged.")
        break

library = LogisticRegression(tol=1e-8).fit(X, y)
w_library = np.r_[library.intercept_, library.coef_[0]]
for name, weights in {"ours": w, "scikit-learn": w_library}.items():
    auc = roc_auc_score(y_val, scores(weights, X_val))
    print(f"{name:12}  J = {J(weights):.2f}, validation AUC = {auc:.2f}")

# %% tags=["claim"]
assert abs(J(w) - J(previous)) < 0.001 and J(w) > 3 * J(w_library)
assert lh.compare_auc(y_val, scores(w_library, X_val), scores(w, X_val)).low > 0

# %% [markdown]
# Our loop announced success with three times the loss, and a worse filter. More data or better
# features would not mend this, since scikit-learn had the same ones. Before we look for the cause,
# there is a weakness in `J` to remove.
#
# ### Exercise 1: a loss that survives confidence
#
# At $z = 50$, the computer rounds $p$ to exactly 1, and $\ln(1 - p)$ is $-\infty$. A little algebra
# turns one row's log loss into $\ln(1 + e^z) - yz$, and `np.logaddexp(a, b)` computes
# $\ln(e^a + e^b)$ without overflow. Write a log loss that is right even at $z = \pm 1000$.


# %%
def stable_log_loss(z: np.ndarray, y: np.ndarray) -> float:
    """Return the mean log loss of the scores z, for 0/1 labels y."""
    ### BEGIN SOLUTION
    return np.mean(np.logaddexp(0, z) - y * z)
    ### END SOLUTION


# %%
check("stable_log_loss", stable_log_loss)

# %% [markdown]
# ## Stopping is not arriving
#
# A run has **converged** when it has come close enough to a minimum. It cannot see the minimum, so
# a **stopping rule** has to guess. There are two common ones: stop when the curve of $J$ is nearly
# flat, as we did, or when the weights have nearly stopped moving. Let us try both with the
# package's versions of our objective and our loop, which keep a record and call $\lambda$ `l2`.
# **Predict:** will the second rule do better?

# %%
objective = LogisticObjective(X, y, l2=1 / n)
by_loss = gradient_descent(objective, zeros, step_size=0.001, loss_tol=0.001)
by_weights = gradient_descent(objective, zeros, step_size=0.001, weight_tol=0.001)
print(by_loss, by_weights, sep="\n")

# %% tags=["claim"]
assert np.allclose(by_loss.weights, w) and by_loss.n_epochs == by_weights.n_epochs == 1
assert np.isclose(objective.value(w_library), J(w_library))

# %% [markdown]
# Both gave up after a single step. That step moves the weights by $\eta\, \lVert \nabla J \rVert$,
# and lowers $J$ by about $\eta\, \lVert \nabla J \rVert^2$. These are small near a minimum, where
# the gradient is small. They are also small *anywhere*, if $\eta$ is. So look at the whole curve.
# `check_convergence` compares its recent fall with its total fall, so that a tiny step cannot pass
# for a flat curve. Here are four step sizes, with no stopping rule.

# %% alt="Four loss curves. With step 0.001 the loss falls in a straight line. With step 3 it drops and levels off. With step 20 it jumps up and down. With step 5000 it grows exponentially."
fig, axes = plt.subplots(2, 2, figsize=(9, 5), sharex=True)
readings = {}
for ax, step in zip(axes.flat, [0.001, 3, 20, 5000], strict=True):
    run = gradient_descent(objective, zeros, step_size=step, max_epochs=100)
    readings[step] = lh.check_convergence(run.losses)
    lh.plot(readings[step], ax)
    if step == 3:
        ax.axhline(J(w_library), **REFERENCE)
    ax.set(title=f"η = {step}: {readings[step].verdict}", xlabel="", ylabel="J(w)")
fig.supxlabel("epoch")
plt.show()

# %% tags=["claim"]
assert [r.verdict for r in readings.values()] == ["slow", "converged", "oscillating", "diverging"]
assert readings[3].losses[-1] < J(w_library) + 0.003

# %% [markdown]
# That is why our filter was poor. With $\eta = 0.001$ the run is **slow**: it is still falling as
# fast as when it began. The remedy is a larger step, or more epochs, and $\eta = 3$ all but reaches
# the dotted line, which is scikit-learn's result.
#
# Go too far, and each step jumps across the valley and up the other side, so the run is
# **oscillating**. Further still, each jump is longer than the last, and the run is **diverging**.
# Both call for a smaller step. An oscillating run is also slow to get anywhere, so look at the
# curve before you turn the step up. Standardising helps too, since one $\eta$ has to suit every
# weight.

# %% [markdown]
# ### A promise is a test
#
# For a smooth objective and a small enough step, batch descent is guaranteed to lower $J$ at every
# epoch. On this data $\eta = 1$ is small enough. A guarantee is a free test, because a single rise
# proves that something is wrong. Suppose that we raise $\lambda$ to 0.01 in the objective, and
# forget to change the gradient.

# %%
heavier = LogisticObjective(X, y, l2=0.01)
mismatched = SimpleNamespace(value=heavier.value, gradient=objective.gradient)
run = gradient_descent(mismatched, zeros, step_size=1, max_epochs=130)
print("By its shape:", lh.check_convergence(run.losses).verdict)
lh.check_convergence(run.losses, monotone=True)  # monotone: it must never rise

# %% tags=["claim"]
assert lh.check_convergence(run.losses).verdict == "converged"
assert len(lh.check_convergence(run.losses, monotone=True).rises) > 0
assert (np.diff(gradient_descent(heavier, zeros, step_size=1, max_epochs=130).losses) < 0).all()
assert np.linalg.eigvalsh(heavier.hessian(zeros)).max() < 2  # J is most curved at zero

# %% [markdown]
# The rises are too small to spoil the shape of the curve, yet they expose the bug. A broken promise
# is filed under "oscillating", because its usual cause is too long a step. Ours is known to be
# safe, which leaves the code. Whenever your method promises a decrease, make the code check it.

# %%
question("rise_in_the_objective")

# %% [markdown]
# ## Better steps, and cheaper steps
#
# When descent is slow at every safe step size, try **Newton's method**. It uses the **Hessian**
# $H$, the matrix of second derivatives, to fit a bowl to $J$ and jump to the bottom of it:
# $w \leftarrow w - H^{-1} \nabla J(w)$. There is no $\eta$ to choose, though the package's `newton`
# halves any step that would raise $J$. The price is a linear system, as large as $w$, to solve at
# every step, which rules it out for very large models.

# %%
w = zeros
for _ in range(12):
    w = w - np.linalg.solve(objective.hessian(w), objective.gradient(w))

exact = newton(objective, zeros, max_epochs=12)
print("by hand equals the package:", np.allclose(w, exact.weights, atol=1e-4))
print("and equals scikit-learn:   ", np.allclose(w, w_library, atol=1e-3))
print(f"J: {J(w):.4f}, against {readings[3].losses[-1]:.4f} after 100 epochs of descent")

# %% tags=["claim"]
assert np.allclose(w, exact.weights, atol=1e-4) and np.allclose(w, w_library, atol=1e-3)
assert exact.losses[-1] < readings[3].losses[-1] - 1e-4

# %% [markdown]
# Twelve steps did more than a hundred of gradient descent. But no optimiser can find a minimum that
# does not exist. The feature `sent_email` marks senders to whom the owner had recently written, and
# none of their mail is spam. **Predict** what happens to its weight without the penalty.

# %% alt="Left: with or without a penalty, the objective is level after five Newton steps. Right: the weight of sent_email settles near minus 2 with the penalty, and keeps falling without it."
unpenalised = newton(LogisticObjective(X, y, l2=0), zeros, max_epochs=12)
sent = 1 + mail.X.columns.get_loc("sent_email")
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.5))
for label, run in {"λ = 1/n": exact, "λ = 0": unpenalised}.items():
    left.plot(run.losses, label=label)
    right.plot(run.path[:, sent])
left.set(title="Both objectives level off", xlabel="Newton step", ylabel="J(w)")
right.set(title="One weight never does", xlabel="Newton step", ylabel="weight of sent_email")
left.legend()
plt.show()

# %% tags=["claim"]
assert mail.y[mail.X["sent_email"] == 1].sum() == 0
assert lh.check_convergence(unpenalised.losses).verdict == "converged"
assert (np.diff(unpenalised.path[-5:, sent]) < -0.3).all()
assert abs(exact.path[-1, sent] - exact.path[-2, sent]) < 1e-3

# %% [markdown]
# The feature **separates** those rows from all the spam, so a more negative weight always lowers
# the loss a little more. The curve of $J$ looks converged, while the weight heads for $-\infty$.
# That is why we need the penalty, and why it pays to watch the weights as well as the loss.

# %% [markdown]
# With very many rows, even one exact gradient is expensive. But $\nabla J$ is a mean over rows, and
# a random sample estimates a mean. **Mini-batch** descent shuffles the rows and takes a step for
# each small batch of them. With one row a batch it is **stochastic gradient descent** (SGD), a name
# that is often used for both. An epoch then holds many noisy steps.
#
# The explorer fits two weights to 32 **simulated** rows. Find a step size that converges with the
# full batch. **Predict** what smaller batches will do to it, and to a step that was too slow.

# %%
explorer = explore_descent(random_state=SEED)
explorer

# %% tags=["claim"]
explorer.sweep()

# %% [markdown]
# Small batches make fast progress at first. But their noise does not vanish at the minimum, so with
# a fixed step the weights never settle there. With a small step the jitter is too slight to change
# the verdict; try $\eta = 1$ with one row a batch. One cure is a larger batch. Another is to let
# the step **decay**. We try that on the mail: `decay=1` divides the step by 2 in the second epoch,
# by 3 in the third, and so on.

# %% alt="Distance of the objective above its minimum, on a logarithmic axis, over 20 epochs. Batch descent falls slowly. Mini-batches with a fixed step drop at once and then bounce. With a decaying step they go lowest."
settings = {
    "full batch": {},
    "batches of 32": {"batch_size": 32},
    "batches of 32, decaying step": {"batch_size": 32, "decay": 1},
}
fig, ax = plt.subplots()
excess = []
for label, options in settings.items():
    run = gradient_descent(
        objective, zeros, step_size=1, max_epochs=20, random_state=SEED, **options
    )
    excess.append(run.losses - exact.losses[-1])
    ax.semilogy(excess[-1], label=label)
ax.set(title="Noisy steps start fast, and must shrink to finish", xticks=range(0, 21, 5))
ax.set(xlabel="epoch", ylabel="J(w) above its minimum")
ax.legend()
plt.show()

# %% tags=["claim"]
assert excess[1][1] < excess[0][1] / 3 and (np.diff(excess[1]) > 0).any()
assert 3 * excess[2][-8:].mean() < min(excess[0][-8:].mean(), excess[1][-8:].mean())

# %% [markdown]
# ### Exercise 2: a stopping rule for noisy curves
#
# SGD promises no steady decrease, so one bad epoch is no reason to stop. A rule with **patience**
# stops once that many epochs in a row have failed to get below the lowest loss so far. Return the
# position in `losses` at which it stops, or the last position if it never does. For the losses 0.9,
# 0.5, 0.6, 0.4, 0.7, 0.6, 0.3 and a patience of 2, it stops at the second 0.6, so the answer is 5,
# counting from 0.


# %%
def patient_stop(losses: np.ndarray, patience: int) -> int:
    """Return the position at which a rule with this patience stops."""
    ### BEGIN SOLUTION
    best = 0
    for t, loss in enumerate(losses):
        if loss < losses[best]:
            best = t
        if t - best == patience:
            return t
    return len(losses) - 1
    ### END SOLUTION


# %%
check("patient_stop", patient_stop)

# %% [markdown]
# ## Optimiser or objective?
#
# Now the filter goes to a mail provider, which we **simulate** with the population of
# [lesson 01](01_holdout.ipynb). Pretend that its 50,000 rows do not fit in memory, and arrive in
# chunks. We make one pass of SGD through them all. A colleague runs batch descent on the first
# 1,000 alone. We have fifty times the data, so we expect to win.

# %%
population = lh.GaussianClasses(n_features=50)


def chunks() -> Iterator:
    return (population.sample(1000, random_state=[SEED, i]) for i in range(50))


def one_pass(step_for_chunk: Callable) -> np.ndarray:
    w, options = np.zeros(51), {"batch_size": 20, "max_epochs": 1, "random_state": SEED}
    for i, chunk in enumerate(chunks()):
        part = LogisticObjective(*chunk)
        w = gradient_descent(part, w, step_size=step_for_chunk(i), **options).weights
    return w


ours = one_pass(lambda i: 2)
rival = gradient_descent(LogisticObjective(*next(chunks())), np.zeros(51), step_size=2).weights

# %% [markdown]
# We judge both by the **metric**, the number that we really care about. Here it is the accuracy on
# fresh rows.

# %%
X_new, y_new = population.sample(20_000, random_state=[SEED, 50])


def correct(w: np.ndarray) -> np.ndarray:
    return (scores(w, X_new) > 0) == y_new


print(f"accuracy: ours {correct(ours).mean():.0%}, the rival's {correct(rival).mean():.0%}")

# %% tags=["claim"]
assert correct(ours).mean() < correct(rival).mean() - 0.005

# %% [markdown]
# We lost. Perhaps SGD failed to minimise $J$. Or perhaps it succeeded, and a low $J$ on all this
# data does not bring accuracy. The remedies have nothing in common, and one experiment chooses
# between them: evaluate **our own full training objective at both solutions**. If the rival's is
# lower, our optimiser missed a better point. If ours is lower, the objective itself prefers the
# worse solution.
#
# ![Two sketches of the objective against the weights. On the left the rival lies lower than your solution, so the optimiser is at fault. On the right your solution is at the bottom, but the good metric lies elsewhere, so the objective is at fault.](../../images/optimiser_or_objective.svg)

# %% [markdown]
# Minimising $J$ on all the rows may be out of reach, but *evaluating* it takes only one pass, a
# chunk at a time. Our chunks are of equal size, so we can average their values.
# `optimiser_or_objective` does the same, and first checks that the difference in the metric is more
# than chance. **Predict** its verdict.


# %%
def chunk_objective(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return LogisticObjective(X, y).value(w)


for name, w in {"ours": ours, "rival": rival}.items():
    print(f"J({name}) = {np.mean([chunk_objective(w, *chunk) for chunk in chunks()]):.3f}")

result = lh.optimiser_or_objective(chunk_objective, correct, ours, rival, chunks=chunks())
result

# %% tags=["claim"]
assert result.verdict == "optimiser" and result.n_rows == 50_000

# %% [markdown]
# The rival never saw 98% of our rows, and still fits them better than we do. So the optimiser is at
# fault, and we know a likely reason: a fixed step leaves SGD bouncing. Let it decay.

# %%
repaired = one_pass(lambda i: 2 / (1 + i))
print(f"accuracy: ours {correct(repaired).mean():.1%}, the rival's {correct(rival).mean():.1%}")

# %% tags=["claim"]
assert correct(repaired).mean() > correct(rival).mean()

# %% [markdown]
# With the same rows and the same objective, the extra data now pays.
#
# ### Exercise 3: the objective, a chunk at a time
#
# Real chunks differ in size, and real objectives have a penalty. Each item of `chunks` holds the
# log losses of one chunk's rows. Return $J(w)$ as we defined it at the start, with `l2` as
# $\lambda$ and `w[0]` as the intercept. Do it in one loop, without joining the chunks together.


# %%
def streamed_objective(chunks: list[np.ndarray], w: np.ndarray, l2: float) -> float:
    """Return the mean loss of all the rows, plus the penalty."""
    ### BEGIN SOLUTION
    total, count = 0.0, 0
    for losses in chunks:
        total, count = total + losses.sum(), count + len(losses)
    return total / count + l2 / 2 * np.sum(w[1:] ** 2)
    ### END SOLUTION


# %%
check("streamed_objective", streamed_objective)

# %% [markdown]
# ### The other branch
#
# Back to the inbox of lesson 00, and to Newton's exact solution. Suppose that the filter only adds
# a warning to suspect mail, and that the owner fears fraud: a missed spam costs 10, and a needless
# warning costs 1. This time the rival uses no optimiser at all. It asks whether an email lies
# nearer to the average spam or to the average real mail, which is also a linear rule. **Predict**
# the verdict.


# %% alt="Validation cost against training objective for two solutions. Ours has a far lower objective than the rival, and a clearly higher cost."
def cost(w: np.ndarray) -> np.ndarray:
    return np.where(y_val == 1, 10, 1) * ((scores(w, X_val) > 0) != y_val)


spam, real = X[y == 1].mean(axis=0), X[y == 0].mean(axis=0)
crude = np.r_[(real @ real - spam @ spam) / 2, spam - real]
result = lh.optimiser_or_objective(
    objective.value, cost, exact.weights, crude, greater_is_better=False
)
lh.plot(result).set_ylabel("validation cost of an email")
plt.show()

# %% tags=["claim"]
assert result.verdict == "objective"

# %% [markdown]
# The crude rule costs less, by more than chance: the interval of the difference stays clear of the
# dotted line through the rival. Yet our $J$ rates it far worse. No number of epochs will help,
# since we are already at the minimum. We asked for the wrong thing: $J$ treats both classes alike,
# and the owner does not. So we change the objective, and count each spam's loss ten times. (Moving
# the threshold, as in lesson 02, is another way to bring in the costs.)

# %%
weighted = LogisticObjective(X, y, l2=1 / n, class_weight={1: 10})
w_weighted = newton(weighted, zeros, weight_tol=1e-6).weights
for name, w in {"plain J": exact.weights, "crude rule": crude, "weighted J": w_weighted}.items():
    print(f"{name:11} validation cost of an email {cost(w).mean():.2f}")

# %% tags=["claim"]
assert cost(w_weighted).mean() < min(cost(crude).mean() + 0.03, 0.6 * cost(exact.weights).mean())

# %% [markdown]
# With the same optimiser, the cost has roughly halved, and the crude rule has lost its lead. Costs
# are only one way for an objective to be wrong. Too weak a penalty gets the same verdict, because
# an overfitted model has a low training objective and a poor validation score.

# %%
question("whose_objective")

# %% [markdown]
# ## What to remember
#
# A stopping rule reports that little is changing, which a tiny step can cause anywhere. Plot the
# loss: a slow run needs a larger step or Newton's method, an oscillating or diverging run a smaller
# step, and SGD a decaying one. Test any promise that the loss will fall. When another solution
# beats yours, evaluate your training objective at both. If theirs is lower, mend the optimiser. If
# yours is, change the objective.

# %%
progress("11")

# %% [markdown]
# **Further reading.** scikit-learn's example
# [Early stopping of Stochastic Gradient Descent](https://scikit-learn.org/1.6/auto_examples/linear_model/plot_sgd_early_stopping.html)
# tries a third stopping rule, which watches a validation score.
#
# We caught one wrong gradient because it happened to break a promise.
# [12 · Gradient checks](12_gradient_checks.ipynb) tests the gradient itself.
