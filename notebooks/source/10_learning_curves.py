# %% [markdown]
# # 10 · Learning curves
#
# **The spam filter errs too often. Which remedy is worth your week?**
#
# By the end you will be able to draw a learning curve, split a model's shortfall into the part that
# more data could cure and the part that it cannot, and choose a remedy before you pay for it.
#
# *About 35 minutes. You need bias and variance from [lesson 06](06_bias_variance.ipynb), their
# remedies from [lesson 07](07_features_and_regularization.ipynb), and the folds of
# [lesson 08](08_cross_validation.ipynb).*

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import model_selection as ms
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler

import lecture_helpers as lh
from lecture_helpers.exercises import check, hint, progress, question
from lecture_helpers.plots import TRAINING, VALIDATION, use_style

use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## Five colleagues, five remedies
#
# The course opened with a filter that let most of the spam through, and with five pieces of advice:
# collect more mail, add features, remove features, try another model, look for a bug. We can now
# choose among them. **Write down your bet.**
#
# Spam is rare here, and lesson 02 showed how little the error rate says in that case. So we measure
# **1 − AUC**, the share of pairs of one spam and one real email that the filter ranks wrongly.
# Today we diagnose and report no final score, so all the rows go into the folds.

# %%
emails = lh.load_dataset("email")
X, y = emails.X.to_numpy(dtype=float), emails.y.to_numpy()
spam_filter = make_pipeline(StandardScaler(), LogisticRegression())

splitter = ms.StratifiedKFold(5, shuffle=True, random_state=SEED)
folds = [(rng.permutation(train), val) for train, val in splitter.split(X, y)]

# %% [markdown]
# A **learning curve** shows the error against the number of training rows, $n$. Lesson 00 drew one
# for new mail only. The diagnosis needs a second line, the error on the very rows that the model
# was fitted to. In each fold we fit to the first $n$ of the shuffled training rows, and always
# validate on the whole validation fold. **Predict:** as $n$ grows, which way will the *training*
# error go?

# %%
sizes = [150, 400, 1000, 3100]
records = []
for train, val in folds:
    for n in sizes:
        scores = spam_filter.fit(X[train[:n]], y[train[:n]]).decision_function(X)
        errors = [1 - roc_auc_score(y[rows], scores[rows]) for rows in (train[:n], val)]
        records.append([n, *errors])
by_fold = pd.DataFrame(records, columns=["n", "training", "validation"])
by_hand = by_fold.groupby("n").mean()

# %% [markdown]
# Here are the averages over the five folds.

# %% alt="The spam filter's validation error falls and its training error rises as the training set grows. They almost meet, at about 0.11."
fig, ax = plt.subplots()
ax.plot(by_hand["validation"], marker="o", label="validation", **VALIDATION)
ax.plot(by_hand["training"], marker="s", label="training", **TRAINING)
ax.set(title="More rows raise the training error", xlabel="training rows, n", ylabel="1 − AUC")
ax.set_ylim(bottom=0)
ax.legend()
plt.show()

# %% tags=["claim"]
gaps = by_hand["validation"] - by_hand["training"]
assert by_hand["training"][150] < by_hand["training"][3100]
assert by_hand["validation"][150] > by_hand["validation"][3100]
assert gaps[150] > 3 * gaps[3100] and 0.1 < by_hand.loc[3100].mean() < 0.12

# %% [markdown]
# The training error *rises*, and nothing is wrong. With a dozen or so spam emails to account for,
# twenty weights can adapt to the quirks of each. With hundreds, the quirks pull in different
# directions, and the weights can follow only what the emails have in common. The training error
# loses its flattery, and the validation error falls for the same reason. The distance between them
# is the **gap**, and the level at which they settle is the **plateau**.
#
# scikit-learn's `learning_curve` runs the same loop. We check it on the first fold.

# %%
_, _, library_auc = ms.learning_curve(
    spam_filter, X, y, train_sizes=sizes, cv=folds[:1], scoring="roc_auc"
)
print("same as by hand:", np.allclose(1 - library_auc[:, 0], by_fold["validation"][:4]))

# %% tags=["claim"]
assert np.allclose(1 - library_auc[:, 0], by_fold["validation"][:4])

# %% [markdown]
# ### Exercise 1: one point on the curve
#
# Even the simplest model has a learning curve. It predicts the mean of the first `n` training
# labels, whatever the input. Return its mean squared error on the labels that it learned from, and
# on the validation labels.


# %%
def mean_model_errors(y_train: np.ndarray, y_val: np.ndarray, n: int) -> tuple[float, float]:
    """Return the training and validation MSE of the mean of the first n training labels."""
    ### BEGIN SOLUTION
    guess = y_train[:n].mean()
    return np.mean((y_train[:n] - guess) ** 2), np.mean((y_val - guess) ** 2)
    ### END SOLUTION


# %%
check("mean_model_errors", mean_model_errors)

# %% [markdown]
# ## Two shapes
#
# The spam filter's curves close in on about 0.11. Is that bad? The curve cannot say. It needs a
# **goal**, such as a **target error**: the one that the job requires. (In this lesson, "target"
# never means the label.) The distance from the goal up to the validation error is the
# **shortfall**, and the training error cuts it in two:
#
# $$\underbrace{\hat R_\mathrm{val} - \text{goal}}_{\text{shortfall}}
# = \underbrace{\hat R_\mathrm{val} - \hat R_\mathrm{train}}_{\text{gap}} +
# \underbrace{\hat R_\mathrm{train} - \text{goal}}_{\text{bias part}}.$$
#
# ![A learning curve above a level goal. At its right end, the gap between validation and training error points to variance, and the distance from the training error down to the goal points to bias or a failed fit. Together they make the shortfall.](../../images/shortfall.svg)

# %% [markdown]
# These parts are symptoms, and are not equal to the variance and squared bias of lesson 06. Their
# use is that, as a rule, more rows close only the gap, since the training error tends to rise.
#
# To learn the two typical shapes, we leave the mail for the concrete of lesson 07. Suppose that the
# laboratory needs an RMSE of 3 MPa. `check_learning_curve` draws the curve and measures both parts.
# The 1,030 rows come from 427 mixes, so the training sets must grow by whole mixes: another age of
# a known mix is not much of a new example. **Predict:** which has more left to gain from new
# mixes, a linear model or a forest?

# %%
concrete = lh.load_dataset("concrete")
mix = concrete.X.groupby(list(concrete.X.columns.drop("age"))).ngroup().to_numpy()
RMSE = "neg_root_mean_squared_error"
drawing = {"train_sizes": [0.1, 0.25, 0.5, 1.0], "random_state": SEED}
linear, forest = (
    lh.check_learning_curve(
        model, concrete.X.to_numpy(), concrete.y, groups=mix, scoring=RMSE, target=3, **drawing
    )
    for model in (LinearRegression(), RandomForestRegressor(10, random_state=SEED))
)

# %% [markdown]
# The lines are means, and the bands run from the best fold to the worst.

# %% alt="Two learning curves for concrete. The linear model's errors meet above 10 MPa, far over the target of 3. The forest's training error is below the target, and its validation error is above it and falling."
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), sharey=True)
lh.plot(linear, left).set(title=f"Linear model: {linear.verdict}", ylabel="RMSE (MPa)")
lh.plot(forest, right).set(title=f"Forest: {forest.verdict}", ylabel="", ylim=(0, 18))
left.get_legend().remove()
plt.show()

# %% tags=["claim"]
assert len(mix) == 1030 and mix.max() + 1 == 427
assert (linear.verdict, forest.verdict) == ("high bias", "high variance")
assert 10 < linear.train_errors[-1].mean() < linear.validation.value < 11
assert forest.bias_part.value < 0 and forest.gap.value > 3
assert forest.gain.value > 0.5 and linear.gap.value < 0.7
assert forest.train_errors[0].mean() > forest.train_errors[-1].mean()

# %% [markdown]
# On the left is the signature of **high bias**. The curves meet, and level off far above the
# target. The model cannot reach 3 MPa on rows whose answers it was given, so it will not reach it
# on others, however many mixes the laboratory crushes. A level curve has one use: a fraction of
# the rows does nearly as well as all of them, and makes experiments quicker.
#
# On the right is **high variance**. The training error is below the target, the gap is wide, and
# the validation error falls as mixes are added. (A forest grows with its data, so its training
# error need not rise.) A model can also have both faults, or neither. The printed result gives the
# evidence, each number rounded to suit its error bar. Its *gain* is how far the validation error
# fell while the rows grew fourfold. We come to its warning about noise shortly.

# %%
forest

# %% [markdown]
# ### Exercise 2: the most that data could do
#
# You are given the two errors at the right end of a curve, and a goal that lies below the
# validation error. Assume that more rows will never lower the training error, nor take the
# validation error below it. What share of the shortfall could they remove at best? Return a number
# from 0 to 1, and remember that a measured gap can be negative by chance.


# %%
def curable_share(training: float, validation: float, goal: float) -> float:
    """Return the largest share of the shortfall that more rows could remove."""
    ### BEGIN SOLUTION
    return np.clip((validation - training) / (validation - goal), 0, 1)
    ### END SOLUTION


# %%
check("curable_share", curable_share)

# %%
question("perfect_training_score")

# %% [markdown]
# ### Exercise 3: how many rows in all?
#
# The laboratory will ask how many mixes to order. In lesson 06, doubling the rows roughly halved
# the variance, which suggests a curve of the form
#
# $$\text{validation error} \approx a + \frac{b}{n}.$$
#
# Fit $a$ and $b$ to a falling curve by least squares (`np.polyfit` fits straight lines). Return the
# $n$, unrounded, at which the fit reaches the target, or `np.inf` if it never does.


# %%
def rows_needed(sizes: np.ndarray, errors: np.ndarray, target: float) -> float:
    """Return the training size at which the fitted curve a + b / n reaches the target."""
    ### BEGIN SOLUTION
    b, a = np.polyfit(1 / sizes, errors, 1)
    return b / (target - a) if target > a else np.inf
    ### END SOLUTION


# %%
check("rows_needed", rows_needed)

# %% [markdown]
# ## One plateau, three causes
#
# The spam filter's curves nearly met, like the linear model's. Before we call that bias, there is a
# catch: a target is only a wish, and nothing says that any model can meet it.
#
# We **simulate** three problems for a linear model. In the first the truth is curved. In the second
# it is straight, but the labels are very noisy. In the third it is straight and the labels are
# good, but the **optimiser**, the routine that searches step by step for the best weights, is
# stopped after one step. **Predict:** how will their learning curves differ?

# %%
u, v, noise = rng.normal(size=(3, 4000))
inputs = np.c_[10 * u, v]
problems = {
    "Curved truth": (LinearRegression(), u + (v**2 - 1) / np.sqrt(2) + 0.3 * noise),
    "Noisy labels": (LinearRegression(), u + 1.04 * noise),
    "Unfinished fit": (Ridge(solver="lsqr", max_iter=1), u + v + 0.3 * noise),
}

# %% [markdown]
# This time the goal is a **reference**: a stronger model, validated on the same folds. Whatever it
# achieves is known to be achievable. Ours adds squares and products of the features.

# %% alt="Three learning curves that all level off at an RMSE of about 1. The reference reaches 0.3 for the curved truth and for the unfinished fit, but only the same plateau for the noisy labels."
quadratic = make_pipeline(PolynomialFeatures(2), LinearRegression())
fig, axes = plt.subplots(1, 3, figsize=(11, 3.8), sharey=True)
drawing["train_sizes"] = [0.1, 0.25, 1.0]
results = {}
for ax, (name, (model, labels)) in zip(axes, problems.items(), strict=True):
    results[name] = lh.check_learning_curve(
        model, inputs, labels, reference=quadratic, cv=3, scoring=RMSE, **drawing
    )
    lh.plot(results[name], ax).set(title=f"{name}: {results[name].verdict}", ylabel="")
    ax.get_legend().remove()
axes[0].set(ylabel="RMSE", ylim=(0, 1.4))
axes[1].legend(loc="lower center")
plt.show()

# %% tags=["claim"]
assert [result.verdict for result in results.values()] == ["high bias", "neither", "high bias"]
assert all(abs(r.validation.value - 1.04) < 0.15 and r.gap.value < 0.03 for r in results.values())

# %% [markdown]
# The three plateaus are alike, and only the reference tells the middle one apart. There, a stronger
# model does no better, so there is no shortfall to explain, and the verdict is *neither* bias nor
# variance. That suggests noise, which no model of these features can remove. It does not prove it,
# since the reference may be missing something too.
#
# The outer two get the same verdict, and need quite different repairs. A learning curve sees that
# the training error is too high, but not whether the model *cannot* fit or merely *did not*. So
# "high bias" always leaves one more thing to check.

# %%
question("cheaper_than_labels")

# %% [markdown]
# ## Back to the spam filter
#
# Nobody gave us a target for the mail, so we need a reference. Boosted trees are a good default for
# a table. A reference need not be a model that you would ship: it can be too slow or too obscure,
# as long as it shows what the features allow.

# %% alt="The spam filter's training and validation errors meet at about 0.11, well above the reference at about 0.06."
boosted = HistGradientBoostingClassifier(max_iter=15, learning_rate=0.3, max_depth=6, max_bins=32)
curve = lh.check_learning_curve(
    spam_filter, X, y, reference=boosted, cv=folds, scoring="roc_auc", **drawing
)
lh.plot(curve)
plt.show()

# %% [markdown]
# The trees misrank little more than half as many pairs, so the plateau is not just noise. Most of
# the shortfall is there on the training rows already. With the 150 emails of our first figure, the
# gap was the larger part and the advice would have been different: a verdict belongs to a model *at
# a training size*.

# %%
curve

# %% tags=["claim"]
assert curve.verdict == "high bias" and curve.bias_part.value > 0.6 * curve.shortfall.value
assert 0.45 < curve.reference_errors.mean() / curve.validation.value < 0.7
assert gaps[150] > by_hand["training"][150] - curve.reference_errors.mean()

# %% [markdown]
# ### Cannot fit, or did not?
#
# The same two errors can be drawn against other things than $n$. Against the number of
# **iterations**, the optimiser's steps, they show whether the fit had finished. Against complexity,
# as in lesson 06, they show whether more flexibility helps. We vary the depth of the boosted trees:
# at depth 1 each tree looks at a single feature, while deeper trees can combine several. One fold
# shows the shapes, though its luck can put the validation error below the training error.

# %%
one_fold = {"X": X, "y": y, "cv": folds[:1], "scoring": "roc_auc"}
by_depth = lh.complexity_curve(boosted, param_name="max_depth", param_range=[1, 2, 6], **one_fold)
with warnings.catch_warnings():
    warnings.simplefilter("ignore", ConvergenceWarning)  # we are stopping it early on purpose
    by_steps = lh.complexity_curve(
        spam_filter,
        param_name="logisticregression__max_iter",  # in a pipeline: step__setting
        param_range=[1, 3, 10, 25, 100],
        **one_fold,
    )

# %% [markdown]
# Our filter is allowed 100 iterations. **Predict:** was it still improving when it stopped?

# %% alt="Left, the filter's errors fall for about ten iterations and are then level. Right, the errors of boosted trees fall as the depth grows from 1 to 6."
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), sharey=True)
for ax, sweep in ((left, by_steps), (right, by_depth)):
    error = 1 - sweep.to_frame()
    ax.plot(error["validation"], marker="o", label="validation", **VALIDATION)
    ax.plot(error["training"], marker="s", label="training", **TRAINING)
left.set(title="The filter's fit had finished", xlabel="iterations allowed", xscale="log")
left.set(ylabel="1 − AUC", ylim=(0, None))
left.xaxis.set_major_formatter("{x:g}")
right.set(title="Deeper trees do better", xlabel="depth of the boosted trees")
left.legend()
plt.show()

# %% tags=["claim"]
steps, depths = 1 - by_steps.to_frame(), 1 - by_depth.to_frame()
assert steps["training"][1] > steps["training"][100] + 0.01
assert abs(steps["training"][25] - steps["training"][100]) < 0.002
assert depths["validation"][1] > depths["validation"][6] + 0.015

# %% [markdown]
# The training error is level long before the limit, so the optimiser was not cut short. On the
# right, the same number of deeper trees do much better, so flexibility pays. The figure does not
# say which kind: deeper trees can combine features, but they also make more cuts, and so can bend
# each feature's own effect.

# %%
question("both_curves_fall")

# %% [markdown]
# ## Trying all five
#
# The diagnosis makes predictions. More mail and a better optimiser should do little, fewer features
# should do harm, and flexibility should help. In real work you would now try only the last. Here
# the remedies are cheap, so we can test the diagnosis by trying them all on the same folds.
#
# We add the logarithms of the features, or compress them to five principal components. In place of
# a hunt for bugs, we fit the same model with a different, more exact optimiser.

# %%
add_logs = FunctionTransformer(lambda X: np.c_[X, np.log1p(X)])
rivals = {
    "as it is": spam_filter,
    "more features": make_pipeline(add_logs, StandardScaler(), LogisticRegression()),
    "fewer features": make_pipeline(StandardScaler(), PCA(5), LogisticRegression()),
    "another optimiser": make_pipeline(
        StandardScaler(), LogisticRegression(solver="newton-cholesky", tol=1e-8)
    ),
}
trials = lh.compare_models(rivals, X, y, cv=folds, scoring="roc_auc")

# %% [markdown]
# The learning curve has already tried the other two. Its reference is another model, and its `gain`
# is what the step from a quarter of the mail to all of it was worth. The next fourfold step would
# most likely bring less.

# %% alt="The gain in AUC from five remedies, with intervals. Boosted trees gain about 0.05. More mail and more features gain less, another optimiser gains nothing, and fewer features lose."
gains = {"the last 4× of mail": curve.gain}
gains |= {name: trials.difference(name, "as it is") for name in list(rivals)[1:]}
gains["boosted trees"] = curve.shortfall
ax = lh.plot(gains)
ax.locator_params(axis="x", nbins=6)
ax.set(title="Another model is the best remedy", xlabel="gain in AUC, with its 95% interval")
plt.show()

# %% tags=["claim"]
gain = {name: interval.value for name, interval in gains.items()}
assert max(gain, key=gain.get) == "boosted trees" and gains["boosted trees"].low > 0
assert gain["fewer features"] < -0.03 and abs(gain["another optimiser"]) < 0.002
assert 0 < gain["more features"] < gain["boosted trees"] / 2
assert 0 < gain["the last 4× of mail"] < 0.75 * gain["boosted trees"]
assert curve.gap.value < 0.4 * gain["boosted trees"]

# %% [markdown]
# The predictions hold. Mail helped while the gap was open, but the gap that is left could supply
# less than half of what the trees gain. Removing features, a remedy for variance, makes this filter
# worse. The logarithms pull the right lever, but not far, since they give every feature the same
# fixed bend. So the colleague who said "try another model" was right, *this time*. Here is what
# that means in the terms of lesson 00.

# %%
train, val = folds[0]
is_spam, missed, lost = y[val] == 1, {}, {}
for name, model in {"logistic regression": spam_filter, "boosted trees": boosted}.items():
    blocked = model.fit(X[train], y[train]).predict(X[val]) == 1
    missed[name], lost[name] = (is_spam & ~blocked).sum(), (~is_spam & blocked).sum()
    print(f"{name}: {missed[name]} of {is_spam.sum()} spam let through,", end=" ")
    print(f"{lost[name]} of {(~is_spam).sum()} real emails blocked")

# %% tags=["claim"]
assert 0.25 * is_spam.sum() < missed["boosted trees"] < missed["logistic regression"]
assert lost["boosted trees"] > lost["logistic regression"]
assert depths["validation"][6] > depths["training"][6] + 0.01

# %% [markdown]
# The trees catch more spam, but at this threshold they also block more real mail. Choose the
# threshold from the costs, as in lesson 02. The new model also needs a new diagnosis. At depth 6 a
# gap had opened, so more mail may now be worth collecting after all. When the repairs are finished,
# measure the result on mail that had no say in them.

# %% [markdown]
# ## What to remember
#
# Draw the training error as well as the validation error, and judge both against a target or a
# reference. A gap alone is no fault, and a plateau alone proves nothing.
#
# | At the right end of the curve | Suspect | Try |
# |---|---|---|
# | the training error is above the goal | bias, or a failed fit | check the optimiser; then better features, a richer model, less penalty |
# | only the validation error is above it | variance | more rows, more penalty, fewer features, bagging |
# | both miss the target, and so does a strong reference | noise | new information, cleaner labels, or another target |

# %%
progress("10")

# %% [markdown]
# **Further reading.** Not every learning curve is as well behaved as ours. Viering and Loog's
# [The Shape of Learning Curves: a Review](https://arxiv.org/abs/2103.10948) (2021) collects the
# shapes that have been found, including some in which more data makes a model worse.
#
# We cleared the optimiser with one glance at a level line, and a level line can deceive.
# [11 · Convergence](11_convergence.ipynb) looks at it properly.
