"""The evidence in words: for a Methods paragraph, and for one text."""

from textkin.authorship.style import COMMONEST, Style
from textkin.authorship.verification.evidence import strength
from textkin.core.languages import LANGUAGES
from textkin.core.wording import listing

OF_WEIGHTS = "The ratios rest on these weighted terms in place of style, though the standard calibration is of style."


def of_style(styles: list[Style]) -> str:
    languages = sorted({LANGUAGES[code].title() for style in styles for code in style.languages})
    words = [f"function words ({listing(languages)})"] * bool(languages)
    words += [f"the {COMMONEST} steadiest frequent words"] * any(not style.languages for style in styles)
    return (
        f"Style was measured by {' or '.join(words)}, punctuation, word endings, words that all the authors use "
        "steadily, and runs of two or three words with names and subject words masked."
    )


def of_calibration(genuine: int, strangers: int) -> str:
    trials = f"{genuine:,} against their own author and {strangers:,} against another"
    own = f", adjusted by trials of the known texts ({trials})"
    return (
        "A text's nearness to the candidate was set against its nearness to the imposters, and against that of the "
        "candidate's works to each other. Likelihood ratios came from textkin's standard calibration on public "
        f"corpora{own if genuine and strangers else ' alone'}, and were bounded by the number of trials and imposters."
    )


def statement(document: object, candidate: str, log10_ratio: float, is_bounded: bool, doubt: str) -> str:
    """A sentence that a paper could quote."""
    if doubt:
        return f"The style of {document} cannot be weighed for or against {candidate}: {doubt}."
    ratio = float(f"{10 ** abs(log10_ratio):.2g}")
    if strength(log10_ratio).startswith("no "):
        return f"The style of {document} is about as likely from {candidate} as from another author like the imposters."
    first, second = (candidate, "another author like the imposters")[:: 1 if log10_ratio > 0 else -1]
    return (
        f"The style of {document} is {'at least' if is_bounded else 'about'} {ratio:g} times as likely from {first} as "
        f"from {second}: {strength(log10_ratio)}."
    )
