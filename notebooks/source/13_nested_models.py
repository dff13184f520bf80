# %% [markdown]
# # 13 · Nested models
#
# **How do you test a model when nobody knows the right answer?**
#
# By the end you will be able to find a simple model inside a complicated one, use it to test the
# complicated one's code, and tell a bug from an optimiser that stopped in the wrong place.
#
# *About 35 minutes. You need the likelihood and log loss of
# [lesson 11](11_convergence.ipynb). Mixtures and hidden Markov models are explained here.*

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

import lecture_helpers as lh
from lecture_helpers.exercises import check, hint, progress, question
from lecture_helpers.models.hmm import GaussianHMM, HMMParameters
from lecture_helpers.plots import REFERENCE, use_style

use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## An answer that you know in advance
#
# We fit a model because we do not know the answer, and that makes its code hard to test. But most
# models turn into simpler ones at some setting of their parameters, and there we do know. The
# simpler model is **nested** in the larger one. (This has nothing to do with the nested
# cross-validation of lesson 09, which is a loop inside a loop.)
#
# At $w = 0$, logistic regression is a coin. It gives each class a probability of one half, so its
# mean loss must be $-\ln \tfrac12 = \ln 2$, on any data at all. Here is a loss written in a hurry,
# and some **simulated** rows. **Predict** whether it passes.


# %%
def hurried_loss(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    p = 1 / (1 + np.exp(-X @ w))
    return -np.mean(y * np.log(p))


X, y = rng.normal(size=(100, 3)), np.arange(100) < 30
at_zero = hurried_loss(np.zeros(3), X, y)
print(f"loss at w = 0: {at_zero:.3f}    ln 2: {np.log(2):.3f}    ratio: {at_zero / np.log(2):.2f}")

# %% tags=["claim"]
assert np.isclose(at_zero / np.log(2), 0.3) and y.mean() == 0.3

# %% [markdown]
# It fails, and the size of the failure names the cause. The ratio is 0.30, which is the share of
# rows in class 1, so the other rows cost nothing: the term $(1 - y) \ln(1 - p)$ is missing. We found
# that without training anything.
#
# ### Exercise 1: the next model up
#
# Keep the weights at zero, but fit the intercept. The best that this model can do is to predict, for
# every row, the share of the labels that are 1. Work out its loss. Both classes occur in `y`.


# %%
def intercept_only_loss(y: np.ndarray) -> float:
    """Return the mean log loss of always predicting the share of ones in y."""
    ### BEGIN SOLUTION
    p = y.mean()
    return -p * np.log(p) - (1 - p) * np.log(1 - p)
    ### END SOLUTION


# %%
check("intercept_only_loss", intercept_only_loss)

# %%
question("ten_classes_at_zero")

# %% [markdown]
# ## Two kinds of wait
#
# The same trick works on code that is much harder to read. A colleague has written a model of the
# geyser Old Faithful, and asks you to look it over. The data is the wait before each of 299
# eruptions in a row.

# %%
geyser = lh.load_dataset("geyser")
waits = geyser.y.to_numpy(dtype=float)
geyser

# %% [markdown]
# Some waits are short and some are long, so one bell curve will not do. A **Gaussian mixture** says
# that each wait $x_t$ has a hidden **state** $z_t$ (not the score of lesson 11). State $k$ is drawn
# with a probability that is by custom called $\pi_k$, and the wait then comes from that state's own
# Gaussian, or normal, density $f_k$. We never see the state, so we add up the possibilities. The
# log-likelihood is
#
# $$L = \sum_{t=1}^{n} \ln \sum_k \pi_k \, f_k(x_t).$$
#
# It is our objective in this lesson, and **higher is better**.

# %%
mixture = GaussianMixture(2, tol=1e-12, max_iter=1000, reg_covar=0, random_state=SEED)
mixture.fit(waits[:, None])
order = mixture.means_.ravel().argsort()  # call the short state 0, and the long one 1
pi, means = mixture.weights_[order], mixture.means_.ravel()[order]
sds = np.sqrt(mixture.covariances_.ravel()[order])

mixture_ll = np.log(norm.pdf(waits[:, None], means, sds) @ pi).sum()
print(f"by hand: {mixture_ll:.2f}    library: {mixture.score_samples(waits[:, None]).sum():.2f}")

# %% tags=["claim"]
assert np.isclose(mixture_ll, mixture.score_samples(waits[:, None]).sum())
assert abs(mixture_ll + 1157.54) < 0.005 and np.allclose(pi, [0.31, 0.69], atol=0.005)

# %% [markdown]
# Here are the two states that it found, and beside them the first waits in the order they happened.

# %% alt="Left, a histogram of waits with two humps, near 54 and 80 minutes, each matched by a bell curve. Right, the first 50 waits in order: they zigzag, and every short wait is followed by a long one."
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4))
grid, bins = np.linspace(38, 112, 200), np.arange(40.5, 112, 4)
left.hist(waits, bins, density=True, color="0.85")
left.plot(grid, pi * norm.pdf(grid[:, None], means, sds), label=["short", "long"])
left.set(title="Two states explain the humps", xlabel="wait (minutes)", ylabel="density")
left.legend(loc="upper right")
right.plot(waits[:50], "o-", color="0.3", linewidth=1, markersize=5)
right.axhline(65, label="65 minutes", **REFERENCE)
right.legend(loc="upper left")
right.set(title="But the order matters too", xlabel="eruption", ylabel="wait (minutes)")
right.set_ylim(top=112)
plt.show()

# %% tags=["claim"]
assert not ((waits[:-1] < 65) & (waits[1:] < 65)).any() and (waits < 65).sum() > 80

# %% [markdown]
# How were the curves found? If we knew each wait's state, fitting would be a matter of counting and
# averaging. The **expectation-maximisation** algorithm (EM) starts from a guess, and improves it in
# steps that each have two halves. The **E step** shares each wait between the states, by how
# probable each state is for it. The **M step** does the counting and averaging, with those shares
# as weights.

# %% alt="Three histograms of the waits. Two badly placed bell curves move apart over 2 steps of EM, and after 40 they match the two humps."
fig, axes = plt.subplots(1, 3, figsize=(10, 3), sharey=True)
panels = dict(zip([0, 2, 40], axes, strict=True))
titles = {0: "A poor guess", 2: "Closer after 2 steps", 40: "Settled after 40"}
chances, centres, widths = np.array([0.5, 0.5]), np.array([60, 70]), np.array([8, 8])
for step in range(41):
    if step in panels:
        panels[step].hist(waits, bins, density=True, color="0.85")
        panels[step].plot(grid, chances * norm.pdf(grid[:, None], centres, widths))
        panels[step].set(title=titles[step], xlabel="wait (minutes)")
    shares = chances * norm.pdf(waits[:, None], centres, widths)  # the E step
    shares /= shares.sum(axis=1, keepdims=True)
    chances, centres = shares.mean(axis=0), waits @ shares / shares.sum(axis=0)  # the M step
    widths = np.sqrt(np.average((waits[:, None] - centres) ** 2, axis=0, weights=shares))
axes[0].set_ylabel("density")
plt.show()

# %% tags=["claim"]
assert np.allclose([chances, centres, widths], [pi, means, sds], rtol=0.01)

# %% [markdown]
# EM settles on the same two curves, with 31% of the waits in the short state. But a mixture treats
# the waits as independent, and the zigzag showed that they are not: a wait under 65 minutes is never
# followed by another.
#
# A **hidden Markov model** (HMM) adds a memory of one step. The first state is drawn from $\pi$.
# After that, the **transition matrix** $A$ takes over: $A_{jk}$ is the probability that state $j$ is
# followed by state $k$, so each row sums to 1.
#
# ![Two diagrams of hidden states, each with an arrow to the wait that it produces. In the mixture the states are unconnected. In the hidden Markov model an arrow labelled A leads from each state to the next. Making every row of A equal to pi turns the second into the first.](../../images/mixture_and_hmm.svg)

# %% [markdown]
# The HMM's likelihood is a sum over every possible **path**, or sequence of states:
#
# $$p(x_1, \dots, x_n) = \sum_{z_1, \dots, z_n} \pi_{z_1} f_{z_1}(x_1)
# \prod_{t=2}^{n} A_{z_{t-1} z_t} \, f_{z_t}(x_t).$$
#
# There are $2^{299}$ paths. The **forward pass** avoids listing them, by keeping one running total
# $T_t(k)$ for the paths that are in state $k$ at time $t$. It adds up the routes into $k$ from every
# state $j$:
#
# $$T_1(k) = \pi_k \, f_k(x_1), \qquad T_t(k) = f_k(x_t) \sum_j T_{t-1}(j) \, A_{jk}.$$

# %% [markdown]
# The last totals add up to the likelihood. Here is your colleague's version; the rest of the model
# is inherited from ours. It works with logarithms, so `+` multiplies and `logaddexp` adds.


# %%
class ColleaguesHMM(GaussianHMM):
    def forward(
        self, log_initial: np.ndarray, log_transitions: np.ndarray, log_densities: np.ndarray
    ) -> np.ndarray:
        totals = [log_initial + log_densities[0]]
        for log_density in log_densities[1:]:
            routes = totals[-1] + log_transitions
            totals.append(np.logaddexp.reduce(routes, axis=1) + log_density)
        return np.array(totals)


# %% [markdown]
# EM fits an HMM too. The state at time $t$ now depends on the waits on both sides of it, so the E
# step combines the forward pass with a **backward pass**, which works from the other end. The M
# step also counts how often one state follows another, to estimate $A$.

# %%
even = [0.5, 0.5]
guess = HMMParameters(initial=even, transitions=[even, even], means=[55, 80], sds=[10, 10])
colleagues = ColleaguesHMM().fit(waits, start=guess)

print(f"log-likelihood: {colleagues.log_likelihood_:.1f}, against the mixture's {mixture_ll:.1f}")
states = ["short", "long"]
table = pd.DataFrame(colleagues.parameters_.transitions, index=states, columns=states)
table.rename_axis(index="from", columns="to").round(2)

# %% tags=["claim"]
assert colleagues.converged_ and round(colleagues.log_likelihood_ - mixture_ll) == 65
assert colleagues.parameters_.transitions[0, 1] > 0.995

# %% [markdown]
# It converges, it beats the mixture by 65, and it has discovered that a short wait is always
# followed by a long one. **Would you approve this code?**

# %% [markdown]
# ## Switch off the memory
#
# Suppose that every row of $A$ equals $\pi$. The next state is then drawn in the same way whatever
# this one is, and the HMM *is* the mixture. So we can hand it a mixture's parameters, and it must
# return that mixture's log-likelihood, exactly, on any data. We take ten waits, and try even chances
# for the two states, then the fitted ones. **Predict** whether one test can pass and the other fail.

# %%
for chances in (np.array(even), pi):
    no_memory = HMMParameters(chances, [chances, chances], means, sds)
    as_hmm = ColleaguesHMM().log_likelihood(waits[:10], no_memory)
    as_mixture = np.log(norm.pdf(waits[:10, None], means, sds) @ chances).sum()
    print(
        f"chances {chances[0]:.2f}, {chances[1]:.2f}:  HMM {as_hmm:.2f}, mixture {as_mixture:.2f}"
    )

# %% tags=["claim"]
balanced = ColleaguesHMM().log_likelihood(waits[:10], HMMParameters(even, [even, even], means, sds))
assert abs(balanced - np.log(norm.pdf(waits[:10, None], means, sds) @ even).sum()) < 1e-10
assert 0.5 < abs(as_hmm - as_mixture) < 1

# %% [markdown]
# The first test passes and the second fails. The gap is under 1, but both sides have the same
# parameters and nothing is random, so only round-off is allowed. That would show in about the
# fifteenth digit.
#
# `check_special_case` makes the comparison for any numbers or arrays. It is more lenient, and lets
# them differ by one part in a million. To find where things first go wrong, we score the first
# wait, then the first two, and so on.

# %%
solution = HMMParameters(pi, [pi, pi], means, sds)  # the mixture, written as an HMM
stretches = {f"first {n}": waits[:n] for n in (1, 2, 3, 10, 299)}
expected = {name: mixture.score_samples(x[:, None]).sum() for name, x in stretches.items()}
found = {name: ColleaguesHMM().log_likelihood(x, solution) for name, x in stretches.items()}
shrunk = lh.check_special_case(found, expected)
shrunk

# %% tags=["claim"]
assert shrunk.verdict == "bug" and list(shrunk.table["passed"]) == [True, False, False, False, True]

# %% [markdown]
# On the whole series the errors happen to cancel to within that tolerance, so one grand total would
# have missed them. One wait is right, so the densities are sound. The error arrives with the first
# transition, and it vanishes when $A$ is filled with halves. Such a matrix is its own transpose.
#
# Look again at `routes = totals[-1] + log_transitions`. NumPy adds the totals along each row, so the
# previous state indexes the *columns*: the code uses $A_{kj}$ where it needs $A_{jk}$. If that is
# the only mistake, handing it the transpose will cancel it.


# %%
class Mended(ColleaguesHMM):
    def forward(
        self, log_initial: np.ndarray, log_transitions: np.ndarray, log_densities: np.ndarray
    ) -> np.ndarray:
        return super().forward(log_initial, log_transitions.T, log_densities)


found = {name: Mended().log_likelihood(x, solution) for name, x in stretches.items()}
lh.check_special_case(found, expected)

# %% tags=["claim"]
assert lh.check_special_case(found, expected, rtol=1e-12).verdict == "ok"

# %% [markdown]
# That was the bug. Even chances hid it, as $w = 0$ hid some in lesson 12, so choose lopsided numbers
# for a test. From here on we use our own `GaussianHMM`.
#
# So far we have tested only the likelihood. To test the *fitting*, `memory=False` keeps the rows of
# $A$ equal throughout EM, which should then arrive at the mixture's own distributions. Two
# optimisers never stop at quite the same point, so `fitted=True` allows a wider gap.

# %%
restricted = GaussianHMM(memory=False, tol=1e-8).fit(waits, start=guess)
got = restricted.parameters_
same_fit = lh.check_special_case(
    {"L": restricted.log_likelihood_, "π": got.initial, "mean": got.means, "SD": got.sds},
    {"L": mixture_ll, "π": pi, "mean": means, "SD": sds},
    fitted=True,
)
same_fit

# %% tags=["claim"]
assert same_fit.verdict == "ok" and abs(restricted.log_likelihood_ - mixture_ll) < 1e-4

# %% [markdown]
# ## The larger model is no worse
#
# The restricted HMM finds the same two Gaussians as scikit-learn. Now we switch the memory back
# on, where nesting makes a second promise. The HMM could always copy the mixture, so at its optimum
#
# $$L_\text{HMM} \ge L_\text{mixture}.$$
#
# This concerns only the objective that was optimised, on the training data. Nor does it promise much
# of a gain. Shuffling the waits leaves the mixture's likelihood as it was. **Predict** what it does to
# the HMM's.

# %%
free = GaussianHMM().fit(waits, start=guess)
shuffled = [GaussianHMM(tol=1e-3).fit(rng.permutation(waits), start=solution) for _ in range(5)]
gains = np.array([model.log_likelihood_ for model in shuffled]) - mixture_ll
gain = free.log_likelihood_ - mixture_ll
print(f"in order: L = {free.log_likelihood_:.1f}, a gain of {gain:.1f} over the mixture")
print("gains on five shuffles:", gains.round(1))

# %% tags=["claim"]
assert round(gain) == 65 and gains.min() > 0 and np.median(gains) < 4 and gains.max() < gain / 5
assert 0.05 < abs(free.log_likelihood_ - colleagues.log_likelihood_) < 0.2

# %% [markdown]
# With no order to find, the HMM gains only the little that its extra parameters can make of noise.
# So the gain of 65 does come from the order. Notice, too, that the broken model's log-likelihood was
# within 0.2 of the right one. No amount of looking at that number would have exposed it.

# %%
question("which_is_promised")

# %% [markdown]
# ### A result that should be impossible
#
# In many series, such as the weather, a state tends to persist. So it is natural to start EM from
# transitions that mostly stay put. Let us do that, and give the result to `check_no_worse`.

# %%
sticky = HMMParameters(even, [[0.9, 0.1], [0.1, 0.9]], means=[55, 80], sds=[14, 14])
stuck = GaussianHMM().fit(waits, start=sticky)
alone = lh.check_no_worse(stuck.log_likelihood_, mixture_ll, greater_is_better=True)
alone

# %% tags=["claim"]
assert alone.verdict == "inconclusive" and round(stuck.log_likelihood_) == -1210

# %% [markdown]
# The larger model is far worse. Is there another bug? The promise was about the *optimum*, and EM
# only climbs from where it starts. It can stall on a plateau, or on a **local optimum**, a peak that
# is not the highest.
#
# To tell a bug from an unlucky start, use a **warm start**: begin the larger model at the smaller
# one's solution. It must start level with the smaller model. And EM makes a promise of its own,
# that **no step lowers the likelihood**, which we declare with `monotone=True`. So sound code
# cannot end below the mixture.

# %% alt="Log-likelihood against EM steps. The warm start begins on the mixture's line and climbs to about minus 1092. The fit from the sticky start is a level line far below."
warm = GaussianHMM().fit(waits, start=solution)
em = {"monotone": True, "greater_is_better": True}
missed = lh.check_no_worse(stuck.log_likelihood_, mixture_ll, from_smaller=warm.history_, **em)
lh.plot(missed).set_ylabel("log-likelihood")
plt.show()
print(f"verdict: {missed.verdict}; the stuck fit's means are {stuck.parameters_.means.round()}")

# %% tags=["claim"]
assert missed.verdict == "missed optimum" and np.diff(warm.history_).min() > 0
assert np.isclose(warm.log_likelihood_, free.log_likelihood_)
assert (stuck.parameters_.means.round() == 72).all()

# %% [markdown]
# The warm start begins level with the mixture and never falls, so the poor fit was a missed
# optimum. Told that states persist, in a series that zigzags, EM gave both states the same mean,
# and was left with one bell curve. The remedy is to try several starts and keep the best;
# `check_no_worse` accepts a list of them.

# %% [markdown]
# ## The same symptom, another cause
#
# Your colleague has mended the forward pass, and has now rewritten the backward one, which should
# give the probability of all the waits *after* time $t$. This time they ran the special case
# themselves, with lopsided chances, and it passed.


# %%
class SecondAttempt(GaussianHMM):
    def backward(self, log_transitions: np.ndarray, log_densities: np.ndarray) -> np.ndarray:
        future = np.zeros_like(log_densities)
        for t in reversed(range(len(future) - 1)):
            routes = log_transitions + log_densities[t] + future[t + 1]
            future[t] = np.logaddexp.reduce(routes, axis=1)
        return future


without = SecondAttempt(memory=False).fit(waits, start=guess)
second = SecondAttempt(max_iter=50).fit(waits, start=guess)
print(f"L = {without.log_likelihood_:.2f} without memory, and {second.log_likelihood_:.0f} with it")

# %% tags=["claim"]
assert lh.check_special_case(without.log_likelihood_, mixture_ll).verdict == "ok"
assert round(second.log_likelihood_) == round(stuck.log_likelihood_)

# %% [markdown]
# There is $-1210$ again, and your colleague blames a local optimum. **Predict** what the warm start
# will look like if they are right, and then run it.

# %% alt="Log-likelihood against EM steps. The warm start begins on the mixture's line, rises for one step, and then falls well below the line."
run = SecondAttempt(max_iter=20).fit(waits, start=solution)
caught = lh.check_no_worse(second.log_likelihood_, mixture_ll, from_smaller=run.history_, **em)
lh.plot(caught).set_ylabel("log-likelihood")
plt.show()

# %% tags=["claim"]
assert caught.verdict == "bug" and "at step 2," in caught.explanation
assert np.isclose(run.history_[1], warm.history_[1], rtol=1e-12) and run.history_[-1] < mixture_ll

# %% [markdown]
# No start, however unlucky, makes EM go downhill. The first step is right, because it is computed
# from parameters with no memory. The second goes wrong, so the bug is in something that matters only
# when states depend on each other.
#
# That points to the backward pass. The waits after $t$ begin at $t + 1$, but the code reads
# `log_densities[t]`. Without memory all the rows of $A$ are equal, so the wrong result was the same
# for both states, and cancelled when the shares were scaled to sum to 1. **A special case cannot
# test what it switches off.**

# %% [markdown]
# ### Exercise 2: catch EM going downhill
#
# The test for a falling likelihood needs no smaller model, and works on any run. `history[0]` is
# the log-likelihood at the start, and `history[t]` is its value after step $t$. Find the first step
# that lowers it by more than `tolerance`, which allows for round-off. Then try your function on
# `colleagues.history_`, with a tolerance of `1e-6`: it would have caught the first bug too.


# %%
def first_fall(history: np.ndarray, tolerance: float) -> int:
    """Return the first step that lowers the history by more than tolerance, or -1 if none does."""
    ### BEGIN SOLUTION
    for step in range(1, len(history)):
        if history[step - 1] - history[step] > tolerance:
            return step
    return -1
    ### END SOLUTION


# %%
check("first_fall", first_fall)

# %% tags=["claim"]
assert first_fall(colleagues.history_, 1e-6) > 0 and first_fall(run.history_, 1e-6) == 2
assert all(first_fall(model.history_, 1e-6) == -1 for model in [free, stuck, restricted, *shuffled])

# %% [markdown]
# ## Trust no one
#
# We have been treating `GaussianHMM` as correct, and you have only our word for what it does with
# the memory on. Every test has a blind spot, so add one whose blind spot is elsewhere. On a handful
# of waits there are few enough paths to list them all.
#
# ### Exercise 3: the slow and obvious way
#
# Compute the HMM's likelihood, not its logarithm, straight from the sum over paths. `densities[t, k]`
# is $f_k(x_t)$, and there may be more than two states. `np.ndindex(2, 2, 2)` yields every path of
# three steps through two states.


# %%
def likelihood_by_paths(
    initial: np.ndarray, transitions: np.ndarray, densities: np.ndarray
) -> float:
    """Return the sum, over all paths of states, of the probability of the path and the values."""
    ### BEGIN SOLUTION
    n, k = densities.shape
    total = 0.0
    for path in np.ndindex(*[k] * n):
        term = initial[path[0]] * densities[0, path[0]]
        for t in range(1, n):
            term *= transitions[path[t - 1], path[t]] * densities[t, path[t]]
        total += term
    return total
    ### END SOLUTION


# %%
check("likelihood_by_paths", likelihood_by_paths)

# %% [markdown]
# Now audit us. For the first six waits and the lopsided parameters below, call your function on
# `audit.initial`, `audit.transitions` and `densities`. The logarithm of its answer should be the
# number printed here.

# %%
audit = HMMParameters([0.2, 0.8], [[0.1, 0.9], [0.6, 0.4]], means=[55, 80], sds=[6, 9])
densities = norm.pdf(waits[:6, None], audit.means, audit.sds)
print(f"our log-likelihood: {GaussianHMM().log_likelihood(waits[:6], audit):.6f}")

# %% tags=["claim"]
slow = np.log(likelihood_by_paths(audit.initial, audit.transitions, densities))
assert lh.check_special_case(GaussianHMM().log_likelihood(waits[:6], audit), slow).verdict == "ok"
assert (
    lh.check_special_case(ColleaguesHMM().log_likelihood(waits[:6], audit), slow).verdict == "bug"
)

# %%
question("what_the_restriction_hides")

# %% [markdown]
# ## What to remember
#
# A plausible result is weak evidence that the code is right. Find the setting at which your model
# becomes a simpler one, and require the same numbers: first at fixed, lopsided parameters, then after
# fitting. At its optimum the larger model is no worse on the training objective. If yours is worse,
# start it at the smaller model's solution, to tell a bug from a missed optimum. Turn every promise
# that an algorithm makes into a test, and use several, since each is blind to something.

# %%
progress("13")

# %% [markdown]
# **Further reading.** Roger Grosse's
# [Testing MCMC code, part 1: unit tests](https://lips.cs.princeton.edu/testing-mcmc-code-part-1-unit-tests/)
# opens with why learning algorithms hide their bugs so well. The
# [hmmlearn tutorial](https://hmmlearn.readthedocs.io/en/0.3.3/tutorial.html) introduces a library of
# HMMs for real work.
#
# We have tested one model by looking inside it. [14 · Pipelines](14_pipelines.ipynb) has several in
# a chain, and asks which is to blame.
