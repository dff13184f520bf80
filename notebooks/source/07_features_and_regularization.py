# %% [markdown]
# # 07 · Features and regularisation
#
# **My model has too much bias, or too much variance. What can I change?**
#
# By the end you will be able to work three levers (the features, a penalty on the weights, and
# combining many models) and to say beforehand which part of the error each will move.
#
# *About 40 minutes. You need [lesson 06](06_bias_variance.ipynb), and to know what a matrix
# product is.*

# %%
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA, KernelPCA, TruncatedSVD
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.manifold import MDS, Isomap
from sklearn.metrics import root_mean_squared_error
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import lecture_helpers as lh
from lecture_helpers.exercises import check, hint, progress, question
from lecture_helpers.plots import REFERENCE, TRUTH, use_style
from lecture_helpers.widgets import explore_penalty

use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## Better features lower the bias
#
# A laboratory mixes concrete, lets it harden, and crushes it to measure its strength in
# megapascals (MPa). We want to predict that strength from the amounts of seven ingredients and
# the age in days.
#
# Many mixes were crushed at several ages. A mix that we had met in training would be too easy a
# test, so we split the *mixes* in half, not the rows. Today we only compare models and report no
# final score, so we do without a test set.

# %%
concrete = lh.load_dataset("concrete")
X, y = concrete.X, concrete.y.to_numpy()
mix = X.groupby(list(X.columns.drop("age"))).ngroup().to_numpy()
train = np.isin(mix, rng.permutation(mix.max() + 1)[::2])
val = ~train
concrete


# %%
def both_errors(model: BaseEstimator, features: pd.DataFrame | np.ndarray) -> dict:
    """Fit to the training mixes, and return the RMSE on them and on the others."""
    predicted = model.fit(features[train], y[train]).predict(features)
    return {
        "training RMSE": root_mean_squared_error(y[train], predicted[train]),
        "validation RMSE": root_mean_squared_error(y[val], predicted[val]),
    }


line = LinearRegression()
errors = {"as measured": both_errors(line, X)}
pd.DataFrame(errors).T.round(1)

# %% [markdown]
# The linear model misses by 10 or 11 MPa, even on the rows that it was fitted to. Two similar
# errors leave little room for variance, so this is bias or noise. To tell which, look at the
# **residuals**, the true values minus the predictions. Noise has no pattern.

# %% alt="Training residuals against age, on a log scale. Their means form an arch: negative in the first week, positive from one to three months, and negative again at a year."
residuals = pd.Series(y - line.predict(X))[train]
by_age = residuals.groupby(X["age"].replace({91: 90, 360: 365})).mean()  # pool near-equal ages

fig, ax = plt.subplots()
ax.plot(X["age"][train], residuals, ".", color="silver", label="one training row")
ax.plot(by_age, "o-", label="mean at that age")
ax.axhline(0, **REFERENCE)
ax.set(xscale="log", xlabel="age (days)", ylabel="residual (MPa)")
ax.set_xticks([3, 7, 28, 90, 365], [3, 7, 28, 90, 365])
ax.set_title("The linear model's mistakes follow a pattern")
ax.legend(loc="upper left")
plt.show()

# %% tags=["claim"]
assert all(9 < error < 12 for error in errors["as measured"].values())
assert by_age[3] < -5 and by_age[56] > 4 and by_age[365] < -5

# %% [markdown]
# The model overrates the youngest and the oldest concrete, and underrates what lies between.
# Concrete hardens fast at first and then ever more slowly, and no straight line in age can say
# that. A straight line in the *logarithm* of age can. Using what you know of a problem to build
# better inputs is called **feature engineering**.
#
# We can also build features without thinking. `PolynomialFeatures` adds every product of up to two,
# or three, features. We standardise before and after, as in lesson 05. **Predict:** which model
# will have the lowest training error? Will it also have the lowest validation error?

# %%
X_log = X.assign(age=np.log(X["age"]))
errors["logarithm of age"] = both_errors(LinearRegression(), X_log)

products = {}
for degree in (2, 3):
    expand = PolynomialFeatures(degree, include_bias=False)
    steps = make_pipeline(StandardScaler(), expand, StandardScaler()).fit(X_log[train])
    products[degree] = steps.transform(X_log)
    name = f"and products of up to {degree} ({expand.n_output_features_} features)"
    errors[name] = both_errors(LinearRegression(), products[degree])
pd.DataFrame(errors).T.round(1)

# %% tags=["claim"]
training_rmse, validation_rmse = pd.DataFrame(errors).to_numpy()
assert (np.diff(training_rmse) < 0).all() and products[3].shape[1] == 164
assert 0.62 < validation_rmse[1] / validation_rmse[0] < 0.78
assert validation_rmse[2] > validation_rmse[1] - 1.3
assert validation_rmse[3] > 1.25 * validation_rmse[1:3].max()

# %% [markdown]
# One logarithm removed about 30% of the error, at no cost in extra weights. The products of two
# lower the training error, and do little or nothing for the validation error. The products of three
# give the best training error of all and a far worse validation error. Each added feature lets the
# model follow more of the truth, which lowers bias, and brings one more weight to estimate from the
# same rows, which raises variance. We shall come back to rescue that last model.
#
# ### Exercise 1: a feature for the time of day
#
# To a linear model, 23:00 and midnight (hours 23 and 0) are as far apart as two times can be.
# Replace the hour by the tip of the hand on a 24-hour clock of radius 1. Midnight is at the top,
# where `(across, up)` is `(0, 1)`, and 06:00 is on the right, at `(1, 0)`.


# %%
def clock_features(hour: float) -> tuple:
    """Return (across, up), the tip of the hand of a 24-hour clock."""
    ### BEGIN SOLUTION
    angle = 2 * np.pi * hour / 24
    return np.sin(angle), np.cos(angle)
    ### END SOLUTION


# %%
check("clock_features", clock_features)

# %% [markdown]
# ## Fewer features lower the variance
#
# The lever also moves the other way. Suppose that an estate agent knows 33 facts about each house
# in Ames, but the prices of only 50 houses. Would fewer features serve better?
#
# "The number of features" means little until we say *which* ones, so we need an order. A simple one
# puts first the features that are most correlated with the price **in the training set**. We fit a
# linear model to the first $k$, and compare with a random order. With so few houses luck matters,
# so we take the median over 30 training sets. You need not follow the next cell line by line.

# %%
houses = lh.load_dataset("ames")
facts, prices = houses.X.to_numpy(float), houses.y.to_numpy() / 1000
counts = [1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 28, 33]


def typical_errors(arrange: Callable, n: int) -> np.ndarray:
    """Return the median validation MAE with the first k arranged features, for k in counts."""
    maes = np.empty((30, len(counts)))
    for draw in range(30):
        rows = np.random.default_rng([SEED, draw]).permutation(len(prices))[: n + 1000]
        Z = StandardScaler().fit(facts[rows[:n]]).transform(facts[rows])
        target = prices[rows] - prices[rows[:n]].mean()  # centred, so no intercept is needed
        Z = arrange(Z, Z[:n], target[:n])  # the first n rows train, and the rest validate
        for i, k in enumerate(counts):
            w = np.linalg.lstsq(Z[:n, :k], target[:n], rcond=None)[0]
            maes[draw, i] = np.abs(Z[n:, :k] @ w - target[n:]).mean()
    return np.median(maes, axis=0)


# %%
def by_correlation(Z: np.ndarray, Z_train: np.ndarray, y_train: np.ndarray) -> np.ndarray:
    # On standardised columns, these sums of products are proportional to the correlations.
    return Z[:, np.argsort(-np.abs(y_train @ Z_train))]


def at_random(Z: np.ndarray, Z_train: np.ndarray, y_train: np.ndarray) -> np.ndarray:
    return Z[:, rng.permutation(Z.shape[1])]


ranked = {n: typical_errors(by_correlation, n) for n in (50, 500)}
shuffled = {n: typical_errors(at_random, n) for n in (50, 500)}

# %% alt="Validation error against the number of features. With 50 training houses and the most correlated features first, it is U-shaped and lowest near ten features. With 500 houses it keeps falling. A random order is worse in both."
fig, axes = plt.subplots(1, 2, sharey=True)
for ax, n in zip(axes, ranked, strict=True):
    ax.plot(counts, ranked[n], label="most correlated first")
    ax.plot(counts, shuffled[n], label="random order")
    ax.set(title=f"{n} training houses", xlabel="features used, $k$")
axes[0].set_ylabel("validation MAE (thousand dollars)")
axes[1].legend()
fig.suptitle("Dropping features pays when examples are scarce")
plt.show()

# %% tags=["claim"]
assert 6 <= counts[ranked[50].argmin()] <= 16 and 0.62 < ranked[50].min() / ranked[50][-1] < 0.83
assert ranked[500][-1] < ranked[500].min() + 0.7 < ranked[500][counts.index(10)]
assert ranked[50].min() < shuffled[50].min() - 2
assert all((ranked[n][:7] < shuffled[n][:7]).all() for n in ranked)

# %% [markdown]
# With 50 houses, keeping about ten features cuts the error by around a quarter. The others do
# carry information, since with 500 houses the error goes on falling as they come in. But 50 houses
# cannot pin down their weights, and the variance that they add outweighs the bias that they
# remove. Keeping a subset is called **feature selection**, and the dashed curves show how much of
# its gain comes from a sensible order.
#
# ### Exercise 2: a better order
#
# Our order judges each feature alone, so it happily takes both the garage's area and the number
# of cars that fit in it. **Forward selection** asks instead what a feature *adds*. Write one step:
# `chosen` lists the indices of the columns picked so far. Return the index of the column whose
# addition gives a linear regression the lowest squared error on `X` and `y`.


# %%
def next_feature(X: np.ndarray, y: np.ndarray, chosen: list) -> int:
    """Return the index of the unused column that helps most when added to the chosen ones."""
    from sklearn.linear_model import LinearRegression

    ### BEGIN SOLUTION
    squared_errors = {}
    for j in range(X.shape[1]):
        if j not in chosen:
            Z = X[:, [*chosen, j]]
            squared_errors[j] = np.sum((y - LinearRegression().fit(Z, y).predict(Z)) ** 2)
    return min(squared_errors, key=squared_errors.get)
    ### END SOLUTION


# %%
check("next_feature", next_feature)

# %% [markdown]
# ## Compressing instead of dropping
#
# If several columns all measure how large a house is, why not blend them into one? Building a
# few new features out of many old ones is called **feature extraction**, or **dimensionality
# reduction**. The standard method is **principal component analysis** (PCA). Its first component
# is the direction along which the rows are most spread out. The second is the direction of most
# spread at right angles to the first, and so on, which gives us an order for free.

# %% alt="Houses by standardised basement area and first-floor area form a slanted cloud. A long arrow runs along the cloud, and a short one across it."
areas = StandardScaler().fit_transform(houses.X[["Total_Bsmt_SF", "First_Flr_SF"]])
pca = PCA().fit(areas)
tips = 2 * np.sqrt(pca.explained_variance_)[:, None] * pca.components_  # two standard deviations

fig, ax = plt.subplots(figsize=(6.5, 4))
ax.plot(*areas.T, ".", color="silver", markersize=3)
for tip, name in zip(tips, ["first component", "second"], strict=True):
    ax.arrow(0, 0, *tip, width=0.07, color="C0", length_includes_head=True, zorder=3)
    ax.annotate(name, tip, xytext=(6, -6), textcoords="offset points")
ax.set(xlabel="basement area (standardised)", ylabel="first-floor area (standardised)")
ax.set(title="One blend holds most of two areas", xlim=(-3, 5), ylim=(-2.5, 3), aspect="equal")
plt.show()

# %% tags=["claim"]
assert 0.85 < pca.explained_variance_ratio_[0] < 0.95

# %% [markdown]
# A house's position along the long arrow keeps about nine tenths of the variance of these two
# columns. To find such directions for any table, **centre** it, by subtracting each column's mean,
# and call the result $Z$. Its **singular value decomposition** (SVD) writes it as a product of
# three matrices, $Z = U S V^\top$, where $\top$ swaps rows and columns. We need only the last, whose
# rows are the directions in order. NumPy calls it `Vh`.


# %%
def by_components(Z: np.ndarray, Z_train: np.ndarray, y_train: np.ndarray) -> np.ndarray:
    directions = np.linalg.svd(Z_train, full_matrices=False).Vh
    return Z @ directions.T


Z = StandardScaler().fit_transform(facts)
same = np.allclose(np.abs(by_components(Z, Z, prices)), np.abs(PCA().fit_transform(Z)), atol=1e-6)
print("the same as scikit-learn's PCA, up to sign:", same)

compressed = typical_errors(by_components, 50)
table = {"selected features": ranked[50], "principal components": compressed}
pd.DataFrame(table, index=counts).T[[1, 3, 10, 33]].round().astype(int).rename_axis(columns="k")

# %% tags=["claim"]
assert same and compressed[0] < ranked[50][0] - 5 and compressed[0] < compressed[-1] - 4
assert abs(compressed[0] - ranked[50].min()) < 4.5
assert abs(compressed[-1] - ranked[50][-1]) < 0.5

# %% [markdown]
# These are validation MAEs with 50 training houses. A single component beats all 33 features, and
# does about as well as the best selection. Yet `by_components` never used `y_train`. We were
# fortunate that the main way in which houses differ is also what buyers pay for.

# %%
question("discarded_direction")

# %% [markdown]
# ### When the data is curved
#
# *This part and the next are a short tour, on which no exercise depends.* PCA can only project onto
# something flat. **Non-linear** methods can bend, and differ in what they try to preserve.
#
# | method | what it does |
# |---|---|
# | **kernel PCA** | PCA on a table of similarities between rows (a *kernel*), here one that fades with distance |
# | **multidimensional scaling** (MDS) | places the rows on a map whose distances match the original ones as well as possible |
# | **Isomap** | the same, with each distance measured along the shortest path through near neighbours |
# | **autoencoder** | a neural network that learns to reproduce its input through a narrow middle layer |
#
# Let each squeeze 250 handwritten digits, 0 to 4, from 64 pixels down to two numbers. None is
# told the labels. **Predict:** will two numbers be enough to keep the five digits apart?

# %%
digits = lh.load_dataset("digits")
some = rng.choice(np.flatnonzero(digits.y < 5), 250, replace=False)
pixels, labels = digits.X.to_numpy()[some], digits.y.to_numpy()[some]
pixels = pixels - pixels.mean(axis=0)

maps = {
    "PCA": PCA(2).fit_transform(pixels),
    "kernel PCA": KernelPCA(2, kernel="rbf", gamma=0.1, random_state=SEED).fit_transform(pixels),
    "MDS": MDS(2, init="classical_mds").fit_transform(pixels),
    "Isomap": Isomap(n_components=2, n_neighbors=30, eigen_solver="dense").fit_transform(pixels),
}

# %% [markdown]
# A **neural network** is a chain of layers, each of which takes weighted sums of the one before and
# bends them. An autoencoder is one whose target is its own input. The new features are the values
# in its two-unit middle layer, which we get by running only the first half of the network.

# %%
network = MLPRegressor(hidden_layer_sizes=(32, 2, 32), activation="tanh", random_state=SEED)
network.set_params(learning_rate_init=0.02, batch_size=250, max_iter=1000, n_iter_no_change=150)
network.fit(pixels, pixels)

hidden = np.tanh(pixels @ network.coefs_[0] + network.intercepts_[0])
maps["autoencoder"] = np.tanh(hidden @ network.coefs_[1] + network.intercepts_[1])


# %% alt="Five maps of the same 250 digits, by PCA, kernel PCA, MDS, Isomap and an autoencoder. In each, the digits form five groups that partly overlap."
def neighbours_agree(points: np.ndarray) -> float:
    """Return the share of images whose nearest neighbour shows the same digit."""
    nearest = NearestNeighbors(n_neighbors=1).fit(points).kneighbors()[1][:, 0]
    return (labels[nearest] == labels).mean()


looks = ["#332288", "#E69F00", "#882255", "#56B4E9", "#555555"], "ox^s+"
fig, axes = plt.subplots(2, 3, figsize=(8, 5.4))
for ax, (name, points) in zip(axes.flat, maps.items(), strict=False):
    for digit, (colour, marker) in enumerate(zip(*looks, strict=True)):
        ax.plot(*points[labels == digit].T, marker, color=colour, markersize=4, label=digit)
    ax.set(title=f"{name}: {neighbours_agree(points):.0%}", xticks=[], yticks=[])
axes[1, 2].axis("off")
axes[1, 2].legend(*axes[0, 0].get_legend_handles_labels(), title="digit", markerscale=2, loc=10)
fig.suptitle("Two features keep most of what tells the digits apart")
fig.supxlabel("first new feature", fontsize=13)
fig.supylabel("second new feature", fontsize=13)
plt.show()

# %% tags=["claim"]
agreement = {name: neighbours_agree(points) for name, points in maps.items()}
assert neighbours_agree(pixels) > 0.97
assert 0.65 < min(agreement.values()) <= max(agreement.values()) < neighbours_agree(pixels)
assert max(agreement.values()) < agreement["PCA"] + 0.16

# %% [markdown]
# Each percentage is the share of images whose nearest neighbour on the map is the same digit. With
# all 64 pixels it is close to 100%. So two numbers keep a great deal, but every method loses
# something, and that loss is the bias with which we buy lower variance. Bending helps some of the
# methods and not others, so try PCA first, and let the validation set choose the method and the
# number of features. Note that scikit-learn's MDS cannot place new rows, so it serves for pictures
# only.
#
# ### When the features are words
#
# Text needs compressing most of all, since each word of the vocabulary is a feature and most are
# rare. **Latent semantic analysis** (LSA) applies the SVD to a table of word counts, weighted so
# that widespread words count for less. Here are seven **made-up** sentences. We measure how like
# the first each one is, by the cosine of the angle between their rows: 1 for the same direction,
# and 0, or a little below, for nothing in common.

# %%
sentences = [
    "the builder poured the concrete",
    "concrete is cement, sand, gravel and water",
    "the builder ordered cement and sand",
    "a lorry brought the sand and gravel",
    "the baker kneaded the dough",
    "dough is flour, yeast and water",
    "the baker ordered flour and yeast",
]
words = TfidfVectorizer(stop_words="english").fit_transform(sentences)
topics = TruncatedSVD(2, random_state=SEED).fit_transform(words)

likeness = pd.DataFrame(index=sentences)
likeness[f"by {words.shape[1]} words"] = cosine_similarity(words)[0]
likeness["by 2 components"] = cosine_similarity(topics)[0]
likeness.round(1) + 0.0  # adding zero turns −0.0 into 0.0

# %% tags=["claim"]
by_words, by_topics = likeness.to_numpy().T
assert (by_words[3:] == 0).all() and by_topics[3] > 0.9 and by_topics[4:].max() < 0.4

# %% [markdown]
# The lorry's sentence shares no word with the first, apart from "the", which we dropped. Word by
# word it is as foreign as the baker's. LSA puts it beside the builder's, because sand and gravel
# keep company with concrete elsewhere. A model that learns from one of these sentences now learns
# about the other as well.

# %% [markdown]
# ## A penalty on the weights
#
# Dropping a feature forces its weight to zero. The second lever is gentler: keep every feature, and
# charge for large weights. Adding such a charge to the training loss is called **regularisation**.
# For a linear model $h(x) = w^\top x + b$, **ridge regression** minimises
#
# $$\sum_{i=1}^{n} \big(y_i - h(x_i)\big)^2 + \lambda \sum_j w_j^2 .$$
#
# The second term is the **penalty**. Its strength $\lambda$ sets the price, and the intercept $b$
# goes free. With centred features in a table $Z$, setting the derivatives to zero gives
# $b = \bar y$ and $(Z^\top Z + \lambda I)\,w = Z^\top y$, where $I$ is the identity matrix. Let us
# try it on the 164 features that failed us on the concrete. scikit-learn calls $\lambda$ `alpha`.

# %%
Z_train, Z_val = products[3][train], products[3][val]
penalty = 10
w = np.linalg.solve(Z_train.T @ Z_train + penalty * np.eye(164), Z_train.T @ y[train])

ridge = Ridge(alpha=penalty).fit(Z_train, y[train])
print("the same weights as scikit-learn's Ridge:", np.allclose(w, ridge.coef_))

# %% [markdown]
# The explorer starts with a tiny penalty, which already does some good. **Predict:** as you raise
# $\lambda$, what will the training error do, and the validation error? What will the model predict
# at the far right?

# %%
explorer = explore_penalty(Z_train, y[train], Z_val, y[val])
explorer

# %% tags=["claim"]
explorer.sweep()
assert np.allclose(w, ridge.coef_) and np.isclose(ridge.intercept_, y[train].mean())
path = {p: both_errors(Ridge(alpha=p), products[3]) for p in (0.01, 1, 5, 20, 50, 100, 500, 1e5)}
path = pd.DataFrame(path).T
assert path["training RMSE"].is_monotonic_increasing
assert path.index[0] < path["validation RMSE"].idxmin() < path.index[-1]
assert abs(path["validation RMSE"].min() - validation_rmse[1]) < 2.2
assert path["validation RMSE"].min() < 0.85 * validation_rmse[3]
flattened = Ridge(alpha=1e5).fit(Z_train, y[train]).predict(Z_val)
assert np.median(np.abs(flattened - y[train].mean())) < 1

# %% [markdown]
# With a tiny penalty, large weights of opposite signs cancel on the training mixes and fail to
# cancel on new ones. Raising $\lambda$ always raises the training error, but the validation error
# first falls, until the 164 features rival the eight that they were built from, logarithm and all.
# (Which of the two is ahead depends on the split.) At the far right the weights are squeezed almost
# to nothing, and every prediction is close to the mean strength.
#
# That looks like variance traded for bias. To be sure we need a known truth, so we return to the
# **simulated** sine curve of lesson 06, and fit polynomials of degree 9 to 50 points.

# %%
population = lh.NoisyCurve()


def measure(models: dict, n_repeats: int) -> pd.DataFrame:
    """Split each model's squared error into its terms, over the same training sets."""
    terms = {}
    for name, model in models.items():
        result = lh.bias_variance(
            model, population, n_train=50, n_repeats=n_repeats, random_state=SEED
        )
        terms[name] = result.to_frame()["value"]
    return pd.DataFrame(terms).T.clip(lower=0)  # an estimate of zero can fall just below it


polynomials = {
    f"λ = {p}": make_pipeline(PolynomialFeatures(9), StandardScaler(), Ridge(alpha=p))
    for p in (0.0001, 0.1, 100)
}
penalised = measure(polynomials, n_repeats=500)
penalised.round(2)

# %% tags=["claim"]
assert penalised["variance"].iloc[0] > 2 * penalised["variance"].iloc[1:].max()
assert penalised["squared bias"].iloc[:2].max() < 0.005 and penalised["squared bias"].iloc[2] > 0.2
assert penalised["total"].argmin() == 1

# %% [markdown]
# A moderate penalty removes most of the variance for almost no bias. A heavy one adds far more
# bias than there was variance left to remove. So raise $\lambda$ against variance, lower it against
# bias, and search in powers of ten. Beware that some models, such as `SVC`, take a `C`, which
# works like $1/\lambda$: there, *smaller* means a heavier penalty.

# %%
question("penalty_units")

# %% [markdown]
# ### Exercise 3: a penalty that selects
#
# The **lasso** charges for $\lvert w \rvert$ instead of $w^2$. With one feature and no intercept,
# it minimises
#
# $$\sum_{i=1}^{n} (y_i - w x_i)^2 + \lambda \lvert w \rvert .$$
#
# Find the best $w$ with pencil and paper, then write it as code. Take care at $w = 0$, where
# $\lvert w \rvert$ has no derivative.


# %%
def lasso_weight(x: np.ndarray, y: np.ndarray, penalty: float) -> float:
    """Return the w that minimises sum((y - w * x) ** 2) + penalty * abs(w)."""
    ### BEGIN SOLUTION
    return np.sign(x @ y) * max(abs(x @ y) - penalty / 2, 0) / (x @ x)
    ### END SOLUTION


# %%
check("lasso_weight", lasso_weight)

# %% [markdown]
# ## Many models instead of one
#
# Dropping features and raising the penalty both buy lower variance with more bias. The third lever
# can get a better deal, by combining many models into an **ensemble**. Its usual members are
# **regression trees**, which cut the features' range into pieces and predict the mean in each. A
# deep tree gives every training point a piece of its own. A **stump** makes only one cut.
#
# Variance is the scatter between fits to different training sets, so averaging such fits would
# remove it. We have only one training set, but can imitate others by drawing $n$ rows from it
# with replacement. Each such draw is a *bag*, and averaging a model over bags is **bagging**.

# %%
X_sine, y_sine = population.sample(150, rng)
grid = np.linspace(-1, 1, 1000)[:, None]

trees = []
for _ in range(100):
    bag = rng.integers(150, size=150)
    trees.append(DecisionTreeRegressor().fit(X_sine[bag], y_sine[bag]).predict(grid))
bagged = np.cumsum(trees, axis=0) / np.arange(1, 101)[:, None]  # the mean of 1, 2, ... trees

# %% [markdown]
# The random forest of lesson 05 is bagging in which each cut may also be limited to a random few of
# the features, so that the trees differ more. With our single feature the two are the same.
#
# **Boosting** works from the other end. It takes trees that are too small to fit the data, and
# adds them one after another, each fitted to the residuals that the others have left. Only a
# fraction of each correction is applied, called the **learning rate**.

# %%
rate, boosted = 0.3, []
on_training, on_grid = y_sine.mean(), y_sine.mean()
for _ in range(100):
    tree = DecisionTreeRegressor(max_depth=2).fit(X_sine, y_sine - on_training)
    on_training = on_training + rate * tree.predict(X_sine)
    on_grid = on_grid + rate * tree.predict(grid)
    boosted.append(on_grid)

library = GradientBoostingRegressor(n_estimators=20, max_depth=2, learning_rate=rate)
agrees = np.allclose(boosted[19], library.fit(X_sine, y_sine).predict(grid))
print("after 20 trees, the same as scikit-learn's boosting:", agrees)

# %% [markdown]
# Now we measure what each method does to the trees that it is made of. **Predict:** which term of
# the error will bagging shrink, and which will boosting?

# %% alt="Stacked bars of squared bias and variance. A deep tree has almost only variance, and bagging halves it. A stump has a large bias, and boosting removes most of it."
ensembles = {
    "one deep tree": DecisionTreeRegressor(),
    "10 deep trees, bagged": RandomForestRegressor(10),
    "one stump": DecisionTreeRegressor(max_depth=1),
    "10 stumps, boosted": GradientBoostingRegressor(
        n_estimators=10, max_depth=1, learning_rate=0.7
    ),
}
terms = measure(ensembles, n_repeats=20)

fig, ax = plt.subplots(figsize=(8, 3.4))
ax.barh(terms.index, terms["squared bias"], label="squared bias")
ax.barh(terms.index, terms["variance"], left=terms["squared bias"], hatch="//", label="variance")
ax.set(xlabel="expected squared error, less the noise", ylim=(3.6, -0.6))
ax.set_title("Bagging cuts variance; boosting mainly cuts bias")
ax.legend(loc="lower right")
plt.show()

# %% tags=["claim"]
deep, bags, stump, boosts = (terms.iloc[i] for i in range(4))
assert agrees
assert 0.4 < bags["variance"] / deep["variance"] < 0.68
assert max(deep["squared bias"], bags["squared bias"]) < 0.008
assert boosts["squared bias"] < 0.3 * stump["squared bias"]
assert boosts["variance"] < stump["variance"] + 0.015
assert stump["squared bias"] - boosts["squared bias"] > stump["variance"] - boosts["variance"]

# %% [markdown]
# The deep tree is right on average, and bagging removes about half of its variance without adding
# bias. It cannot remove it all, since every bag comes from the same 50 points. The stump is wrong
# on average, and boosting removes most of that bias, at little or no cost in variance.
#
# Both methods ask how many trees you want. Our loops kept the predictions after every tree, so we
# can follow the risk. **Predict:** can either have too many?

# %% alt="Risk against the number of trees, on a log scale. Bagging falls and then stays level. Boosting falls lower, reaches its minimum near ten trees, and then climbs."
bagging_risk, boosting_risk = (
    ((stages - population.truth(grid)) ** 2).mean(axis=1) + population.noise**2
    for stages in (bagged, np.array(boosted))
)
fig, ax = plt.subplots()
ax.plot(range(1, 101), bagging_risk, label="deep trees, bagged")
ax.plot(range(1, 101), boosting_risk, label="small trees, boosted")
ax.axhline(population.noise**2, label="noise", **TRUTH)
ax.set(
    xscale="log",
    xlabel="number of trees",
    ylabel="risk (mean squared error)",
)
ax.set_ylim(0.08, 0.22)
ax.set_xticks([1, 3, 10, 30, 100], [1, 3, 10, 30, 100])
ax.set_title("More trees can make boosting overfit, but not bagging")
ax.legend(loc="upper right")
plt.show()

# %% tags=["claim"]
assert 4 <= boosting_risk.argmin() + 1 <= 30 and boosting_risk[-1] > 1.1 * boosting_risk.min()
assert bagging_risk[-1] < 0.9 * bagging_risk[0] and np.ptp(bagging_risk[50:]) < 0.005
assert boosting_risk.min() < bagging_risk[-1] and bagging_risk[-1] > 1.25 * population.noise**2
shallower = RandomForestRegressor(20, max_depth=4, random_state=SEED).fit(X_sine, y_sine)
misses = shallower.predict(grid) - population.truth(grid)
assert (misses**2).mean() + population.noise**2 < bagging_risk[-1]

# %% [markdown]
# After ten trees or so, boosting has caught the curve. The residuals are then mostly noise, and it
# goes on to fit that too. Its number of trees is a measure of complexity, to be chosen on
# validation data. In a forest, more trees only make an average more exact, so the risk levels off
# and the cost is time. That does not mean that a forest cannot overfit. This one settles well above
# the noise, because its trees are too deep for the problem, and no number of them will mend that.
#
# ### Exercise 4: validation for free
#
# Each bag misses about 37% of the rows, so a bagged model can be validated with no held-out set.
# `predictions[t, i]` is tree `t`'s prediction for training row `i`, and `in_bag[t, i]` is `True`
# if that tree was fitted to that row. Predict each row by bagging only the trees to which it is
# new, and return the RMSE of those predictions. Skip any row that is in every bag.


# %%
def out_of_bag_rmse(predictions: np.ndarray, in_bag: np.ndarray, y: np.ndarray) -> float:
    """Return the RMSE when each row is predicted by the trees that never saw it."""
    ### BEGIN SOLUTION
    sums, voters = (predictions * ~in_bag).sum(axis=0), (~in_bag).sum(axis=0)
    usable = voters > 0
    return np.sqrt(np.mean((sums[usable] / voters[usable] - y[usable]) ** 2))
    ### END SOLUTION


# %%
check("out_of_bag_rmse", out_of_bag_rmse)

# %%
question("which_ensemble")

# %% [markdown]
# ## What to remember
#
# ![Three levers. To lower variance: fewer features, a larger penalty, or bagging. To lower bias: more or better features, a smaller penalty, or boosting.](../../images/levers.svg)
#
# Decide which part of the error is too large before you pull a lever, since the remedy for one
# usually worsens the other. The best bargain is a feature that says something true about the
# problem. Select, compress and standardise on the training set alone. Choose the number of
# features, the penalty and the length of boosting on validation data, and give a forest as many
# trees as you can afford.

# %%
progress("07")

# %% [markdown]
# **Further reading.** scikit-learn's user guide explains Isomap, MDS and their relatives, with
# their costs, under [Manifold learning](https://scikit-learn.org/stable/modules/manifold.html),
# and bagging, forests and boosting under
# [Ensembles](https://scikit-learn.org/stable/modules/ensemble.html).
#
# Every lever left us with a number to choose, and for the concrete we spent half of our data on
# choosing it. [08 · Cross-validation](08_cross_validation.ipynb) gets the same advice for less.
