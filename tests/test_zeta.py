"""Given stylo's tokens, Zeta equals stylo's."""

import pandas as pd
import pytest

import textkin as tk

# stylo's "English.all": runs of letters and hyphens, with the apostrophes of contractions. Two hyphens are a dash.
# A single hyphen stays even at a word's edge, so "half-" at a line end does not count for "half".
STYLO_TOKENS = r"(?=-?\p{L})(?:\p{L}|(?<!-)-(?!-)|(?<=\p{L})'(?=(?:[tsdm]|ll|ve|em|im|re)\b))+"
THRESHOLD = 0.1  # stylo lists only the words that score beyond it
ROUNDING = 1e-12


@pytest.mark.parametrize("method", ["craig", "eder"])
def test_zeta_equals_stylo(data, method):
    table = tk.keywords(
        data("english-novels"),
        "author",
        "Conrad",
        where="author=Conrad,Woolf",
        method=method,
        token_pattern=STYLO_TOKENS,
    )
    ours = table.set_index("term")["score"]
    listed = pd.read_csv(data(f"stylo-output/zeta_{method}_Conrad_vs_Woolf.csv"), keep_default_na=False)
    stylo = listed.set_index(listed["word"].str.replace("^", "'"))["score"]  # stylo writes don^t

    assert ours[stylo.index].tolist() == pytest.approx(stylo.tolist(), rel=0, abs=ROUNDING)
    # Whether stylo lists a word that is exactly on the threshold depends on its rounding.
    beyond = [set(scores.index[scores.abs() > THRESHOLD + ROUNDING]) for scores in (ours, stylo)]
    assert beyond[0] == beyond[1]
