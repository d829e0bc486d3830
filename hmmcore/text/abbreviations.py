"""English abbreviations whose full stop belongs to the word, as patterns without that stop."""


def _either(words: str) -> str:
    return "|".join(words.split())


# These lead into a name, so they never end a sentence.
TITLES = _either(
    "mr mrs ms messrs mme dr drs prof rev fr hon pres gov sen rep gen lt col maj capt cmdr "
    "sgt cpl pvt adm brig supt insp amb mt vs cf"
)
_IN_ANY_CASE = _either(
    "st jr sr esq inc corp co ltd bros plc pty pvt dept univ assn ave blvd rd ft etc approx "
    "jan feb apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri rs ph\\.d "
    "ariz calif colo conn fla ga kan ky md mich minn mo mont neb nev okla tenn tex va vt wis wyo"
)
# In lower case, these are ordinary words.
_CAPITALISED = _either("Ala Ark Del Ill La Mar Mass Mon Ore Pa Wash")
_BEFORE_A_NUMBER = _either("no nos vol fig art sec ch pp")

TITLE = f"(?i:{TITLES})"
ABBREVIATION = (
    rf"(?:(?:[A-Za-z]\.){{0,7}}[A-Za-z]|{TITLE}|(?i:{_IN_ANY_CASE})|{_CAPITALISED}"
    rf"|(?i:{_BEFORE_A_NUMBER})(?=\s?\.\s?\d))"
)
WORDS = "|".join((TITLES, _IN_ANY_CASE, _CAPITALISED, _BEFORE_A_NUMBER))
LONGEST = max(map(len, WORDS.split("|")))
