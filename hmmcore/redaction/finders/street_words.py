"""The words of street addresses in English, and in other languages that use an alphabet."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


STREETS = _words("street st avenue ave road rd boulevard blvd lane ln drive crescent terrace")
OTHER_STREETS = _words(
    "streets highway hwy dr way place pl court ct square sq close circle cir parkway pkwy row walk "
    "mews grove gardens hill trail alley plaza loop pike parade quay wharf broadway esplanade "
    "heights ridge crossing cove"
)
"""These name a kind of street too, but in small letters they are more often something else."""
BEFORE_THE_NAME = _words(
    "rue avenue av avda avenida boulevard bd chemin allée impasse quai place route via viale "
    "piazza piazzale corso strada calle c/ carrer carrera paseo plaza camino rua rúa travessa "
    "praça alameda estrada ul ulica aleja jalan jl οδός λεωφόρος ул улица"
)
"""These stand before a street's name, as in `Via Roma 17` and `14 rue de la Paix`."""
AFTER_THE_NAME = _words("u utca út útja tér krt rkp körút cesta ulice tee gata vei väg terrasse")
"""These stand between a street's name and the house number, as in `Király utca 15`."""
ENDINGS = _words(
    "straße strasse str weg gasse platz allee damm straat laan plein gracht gade vej vænget gatan "
    "vägen veien vegen gata katu tie kuja braut stræti vegur"
)
"""These are written in one word with the name, as in `Hauptstraße 5`."""
UNITS = _words("apt apartment suite ste unit flat floor room building bldg box postbox psc no")
COMPASS = _words("n s e w ne nw se sw")
PARTICLES = _words("de del della dei di du des la le el da do dos das van von der am y")
MONTHS = _words(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
