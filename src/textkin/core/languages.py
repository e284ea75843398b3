"""Languages for which there is a stemmer or a stop list, by ISO 639-1 code."""

_CODES_AND_NAMES = """
    af afrikaans  ar arabic  bg bulgarian  bn bengali  br breton  ca catalan  cs czech  da danish  de german
    el greek  en english  eo esperanto  es spanish  et estonian  eu basque  fa persian  fi finnish  fr french
    ga irish  gl galician  gu gujarati  ha hausa  he hebrew  hi hindi  hr croatian  hu hungarian  hy armenian
    id indonesian  it italian  ja japanese  ko korean  ku kurdish  la latin  lt lithuanian  lv latvian
    mr marathi  ms malay  ne nepali  nl dutch  no norwegian  pl polish  pt portuguese  ro romanian  ru russian
    sk slovak  sl slovenian  so somali  sr serbian  st sesotho  sv swedish  sw swahili  ta tamil  th thai
    tl tagalog  tr turkish  uk ukrainian  ur urdu  vi vietnamese  yi yiddish  yo yoruba  zh chinese  zu zulu
""".split()  # noqa: SIM905
LANGUAGES = dict(zip(_CODES_AND_NAMES[::2], _CODES_AND_NAMES[1::2], strict=True))


def language_code(typed: str) -> str | None:
    """'en' for en, EN, en-GB or English."""
    name = typed.strip().lower()
    if len(name) == 5 and name[2] in "-_":
        name = name[:2]
    return next((code for code, english in LANGUAGES.items() if name in (code, english)), None)
