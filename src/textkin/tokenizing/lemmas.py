"""Dictionary forms, from simplemma."""

import threading

import simplemma

from textkin.core.errors import TextkinError
from textkin.core.languages import LANGUAGES
from textkin.core.wording import option

_LOADING = threading.Lock()  # or each thread would load the dictionary
_ITS_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs"}
# Elided words have lost their apostrophes, and the dictionary would take m for a metre.
_IN_FULL = {
    "fr": "c:ce ç:ça d:de j:je l:le m:me n:ne s:se t:te qu:que jusqu:jusque lorsqu:lorsque puisqu:puisque "
    "quoiqu:quoique",
    "it": "c:ci d:di l:lo m:mi n:ne s:si t:ti v:vi ch:che gl:gli all:allo dall:dallo dell:dello nell:nello sull:sullo "
    "coll:collo quell:quello bell:bello quest:questo anch:anche com:come cos:cosa dov:dove senz:senza tutt:tutto",
    "ca": "d:de l:el m:em n:en s:es t:et",
    "en": "tis:is twas:was",
}


class Lemmatizer:
    def __init__(self, language: str) -> None:
        self.needs_case = language == "de"  # Macht is power, and macht is makes
        self._code = _ITS_CODES.get(language, language)
        self._in_full = dict(pair.split(":") for pair in _IN_FULL.get(language, "").split())
        try:
            with _LOADING:
                simplemma.lemmatize("a", self._code)
        except ValueError:
            raise TextkinError(
                f"There is no dictionary for {LANGUAGES[language].title()}. Leave out {option('lemmas')}."
            ) from None

    def lemma(self, printed: str, plain: str) -> str:
        """A word is looked up as it was printed, and else in its plain form: нём is not нем."""
        form = printed if printed == plain or simplemma.is_known(printed, self._code) else plain
        return simplemma.lemmatize(self._in_full.get(form.lower(), form), self._code)
