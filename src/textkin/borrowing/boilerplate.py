"""Tell what texts share as packaging, such as a license or an imprint, from what they share as content."""

import numpy as np
import pandas as pd

from textkin.borrowing.families import families_of
from textkin.borrowing.search import texts_of
from textkin.core.arrays import Array
from textkin.counting.sequences import Sequences

_EDGE_SHARE, _EDGE_WORDS, _MOST_EDGE_WORDS = 0.05, 10, 3000  # how near to a text's start or end packaging lies
_MANY_TEXTS, _MOST_TEXTS = 5, 0.5
_STAMPED, _ALIKE = 0.9, 0.4  # of a passage's words, aligned
_LEAST_CUES, _SHARE_OF_CUES = 2, 0.03  # different ones; and of the words
_CUES = """
    copyright copyrighted license licence licensed rights reserved permission permitted trademark disclaimer liability
    warranty gutenberg ebook etext isbn digitized transcriber transcribers transcription proofreading proofreaders
    printed printer printers imprimatur publisher publishers published edition sold shop bookseller contents chapter
    unsubscribe subscribe newsletter confidential recipient cookies privacy creative commons www http https
    droits réservés imprimé imprimerie libraire privilège chapitre rechte vorbehalten verlag gedruckt druck kapitel
    derechos reservados imprenta diritti riservati prawa zastrzeżone utwór licencji domenie publicznej
"""


def are_boilerplate(sequences: Sequences, boxes: Array, matched: Array) -> Array:
    """For each passage, given how many of its words are aligned."""
    texts, family_sizes = texts_of(boxes, sequences.edges), np.zeros(len(boxes), int)
    # Packaging is stamped on. A formula that each text words anew, as a greeting is, belongs to the text.
    likeness = 2 * matched / np.diff(boxes)[:, 0::2].sum(axis=1)
    is_stamped, is_alike = likeness >= _STAMPED, likeness >= _ALIKE
    family_sizes[is_stamped] = families_of(boxes[is_stamped], sequences.edges).sizes
    starts, ends = boxes[:, 0::2], boxes[:, 1::2]
    firsts, lasts = sequences.edges[texts], sequences.edges[texts + 1]
    margins = (_EDGE_SHARE * (lasts - firsts)).clip(_EDGE_WORDS, _MOST_EDGE_WORDS)
    is_at_an_edge = (np.minimum(starts - firsts, lasts - ends) <= margins).all(axis=1)
    shares = ((ends - starts) / (lasts - firsts)).max(axis=1, initial=0)
    is_common = (family_sizes >= _MANY_TEXTS) & (shares < 0.5)  # what is half of a text is that text
    # A story that many papers reprint is common too. So the words must tell, unless most texts open or close with it.
    is_boilerplate = is_common & is_at_an_edge & (family_sizes >= _MOST_TEXTS * len(sequences.texts))
    is_cue = pd.Index(sequences.terms, object).isin(_CUES.split())
    for row in np.flatnonzero((is_common | (is_at_an_edge & (shares < 0.9) & is_alike)) & ~is_boilerplate):
        terms = sequences.tokens[slice(*boxes[row, :2])]
        cues = terms[is_cue[terms]]
        is_boilerplate[row] = len(set(cues.tolist())) >= _LEAST_CUES and len(cues) >= _SHARE_OF_CUES * len(terms)
    return is_boilerplate
