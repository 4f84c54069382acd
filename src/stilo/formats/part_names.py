"""The instruments that a part's name stands for.

The languages are Italian, German, French, English, Spanish, Portuguese, Dutch, Polish and Latin.
"""

import re
import unicodedata
from functools import cache, lru_cache

from stilo.instruments import INSTRUMENTS, in_family

# Without accents. A name of two words comes before its parts. The last alternatives are a score's abbreviations.
_NAMES = {
    "cangl": "engl(ish)? horn|cor anglais|corn[oei] ingles[ei]?|englisch ?h?orn|ob(oe|oi) da caccia|rozek angielski",
    "flt_a": "alto flute|flaut[oa] (contr)?alto|flute alto|altflote",
    "flt_b": "bass flute|flaut[oa] (basso|baja)|flute basse|bassflote",
    "fltda": "(alto|treble) recorder|alt ?blockflote|(flaut[oa] d[ou]lce|flute a bec) (contr)?alto",
    "fltdt": "tenor recorder|tenor ?blockflote|(flaut[oa] d[ou]lce|flute a bec) tenore?",
    "fltdb": "bass recorder|bass ?blockflote|(flaut[oa] d[ou]lce|flute a bec) (bass[oe]|baj[oa])",
    "fltds": "recorders?|blockfloten?|blokfluit|flaut[oia] (d[ou]lc[ei]|de pico)|flutes? a bec",
    "picco": "(fl(aut[oia]|ute)? )?piccol(in)?[oi]( flute| ?flote|(?! (tr|vi|cl)))|"
    "ottavino|petite flute|kleine flote|flautino?|picc",
    "viol": "viol[ae] d[ae] gamb[ae]|(dessus|basse|taille) de violes?|gamb[ae]n?|viols?",
    "bguitr": "bass guitar|(electric|acoustic|fretless|slap|fingered|picked|synth|^e) ?bass|basso elettrico|"
    "bajo electrico|guitare basse|bass ?gitarre",
    "eguitr": "(electric|jazz|distortion|overdriven?|clean|muted|^e) gu?itar(re)?|chitarra elettrica|"
    "guitar(ra electrica|e electrique)",
    "epiano": "(electric|^e) ?piano|rhodes( ?piano)?|hammond( organ)?|clavinet",
    "sax": "([sat] )?sa[sx]+(o((ph|f)on[eoi]?s?)?)?|saksofon",
    "tromb": "trombon[eio]?s?|posaunen?|puzony?|sackbuts?|sacabuche|tbn|trbn|pos",
    "gcass": "bass ?drum|gran ?cassa|grosse (caisse|trommel)|bombo",
    "perc": "(snare|side|tenor) ?drum|snare|tambour(ine?)?( de basque| militaire)?|tambur(in)?o?( militare)?|tambor|"
    "(kleine )?trommel|caisse claire|caja|pandereta|werbel|tam ?tam|gong|castanets?|castagnett?es?|castanuelas|"
    "wood ?blocks?",
    "cbass": "double ?bass(es)?|(string|upright) bass|(basso|basse|bajo) (continu[oe]?|fondamento|generale)|"
    "basso seguente|"
    "general ?bass|[ck]ontr[ae] ?ba(ss|j|ix)([oie]|[eouv]s)?|violon[ei]|fundamento|cb|kb",
    "clar": "[ck]lari?net(s|[oie][ns]?)?|corn[oi] di bassetto|basset ?horns?|cor de basset|clar|cl|kl",
    "viola": "(haute contre|taille|quinte) de violons?|viol[ae]s?|violen|violett[ae]|bratschen?|altviool|altowk[ai]|"
    "vla|vle|va",
    "cello": "basses? de violons?|([vw]iol[oi]n|v)?c[hz]?ell([oia]s?|es?)( piccolo)?|violoncell|vl?c",
    "violn": "dessus de violons?|[vw]iolin([oie]s?|s|en)?|violon[os]?|geigen?|fiddle|viool|skrzypce|vl?no?|vl",
    "strings": "strings|string (ensemble|section|orchestra)|archi|streicher|cordes|cuerdas|smyczki",
    "flt": "flutes?|flaut[oia]s?|(quer|travers)?floten?|traverso|(dwars)?fluit|flety?|fl",
    "oboe": "h?obo(e[ns]?|i[es]?|a|j|je)?|hautbo(is|ys?)|ob",
    "fagot": "(contra ?|double )?bassoons?|([ck]ontra ?)?fagoth?([oiy]|es?|s)?|(contre ?)?bassons?|dulcian|bajon|"
    "fag|fg|bs?n",
    "tuba": "tuba[es]?|^e?b bass$|baritone [bt] c|euphonium|eufonio|(baritone?|bass) ?horn|bombardo(ne?)?|"
    "ophicleide|oficleide|serpent",
    "tromp": "trumpets?|tromb[aei]|trompet([ea][ns]?)?|clarin[oi]|[ck]ornet(s|[oi]|t?in[oi])?|pistons?|"
    "flugel ?horn|flicorno|trabk[ai]|zink|tpt|trp",
    "cor": "(french |wald|natur|ventil)?horns?|horner|corn[oiu][aos]?|cors?|trompas?|hoorn|waltorni[ae]|rogi?|hn",
    "timpa": "timpan[ioa]|pauken?|timbales|kettle ?drums?|kotly|timp",
    "piatt": "(crash |suspended )?cymbale?s?|piatti|becken|platillos|talerze",
    "trngl": "triangle|triang[ou]lo|triangel",
    "mallet": "glockenspiel|[xs]ilo(ph|f)on[eo]?|marimba|vibra(ph|f)on[eo]?|vibes|(tubular )?bells|chimes|"
    "campan(e|as|elli)|cloches|glocken|celest[ae]",
    "drums": "drums|drum ?(kit|set)|batteri[ae]|schlagzeug",
    "piano": "(acoustic )?(grand )?piano[slr]?( ?forte)?|forte ?piano?|(hammer)?[ck]lavier|flugel|pno|pf(te)?",
    "cemba": "harpsichord|(clavi)?c[ei]mbalo|clavec[ie]n|clavi[ck]h?ord(io|o)?|virginals?|spinett?|klawesyn|cravo|cemb",
    "organ": "(church |pipe |reed )?organ([oi]|um)?|orgel|orgue|orgao|harmonium|(ph|f)isharmoni[ck]a|org",
    "accor": "a[ck]{1,2}ordeon|accordi[oa]n|fisarmonica|bandoneon",
    "guitr": "(acoustic |classical |nylon |steel |string )*gu?itar[ae]?s?|chitarr[ae]|violao|gtr|guit",
    "liuto": "(arch)?lutes?|(arci)?liuto|laute|luth|laud|lutnia|th?[ei]orb[oae]|chitarrone|vihuela",
    "arpa": "h?arp[ae]?s?|harf(en?|a)",
    "mando": "mandolin[eoa]?s?",
    "mezzo": "mezzo( ?soprano?)?",
    "soprn": "sopran[oie]?s?|cant(o|[uv]s)|s[uv]peri[uv]s|dis[ck]ant([uv]s|o)?|dessus|tiples?|sopr?",
    "calto": "alt([oi]s?|[uv]s)?|contralt(o|i|[uv]s)|haute contre|contra ?tenor|contra|counter ?tenor",
    "tenor": "tenor(i|e?s?|en)|ten",
    "barit": "bariton[eo]?s?",
    "bass": "bass([oie]|es|[uv]s)?|bajos?|baixos?",
    "vox": "voices?|voc[ei]|voi?x|voz|voces|vocals?|(sing)?stimmen?|satb|gesang|singer|chant|(manner|frauen|knaben)?"
    "cho(ir|r|rus|eur|ro)|coro|q[uv]int([oa]|[uv]s)|sest[oa]|sext(a|[uv]s)|vagans|triplum|duplum|motetus|"
    "quadruplum|spiew|glos|zang",
}
_SIZE = (
    "sopran(o|ino)?|(contr)?alto?|tenor[ei]?|bariton[eo]?|([ck]ontr[ae] ?)?(bass[oei]?|baj[oa]|baixo)|treble|"
    "bari|descant|piccolo|[ck]ontra( alto)?"
)
"""Beside an instrument that comes in sizes, these name no singer: Tenor Horn, Clarinette basse, Bassposaune."""
_SIZED = {"viol", "sax", "tromb", "clar", "viola", "violn", "oboe", "tuba", "tromp", "cor", "fltds", "flt", "guitr"}
_QUALIFIER = (
    "[ivx]+(mo|ma|do|da|o|a)?|[a-h](b|is|es|s)?|(ut|do|re|mi|fa|sol|la|si)(b|bemol(le)?)?|bemol(le)?|diesis|flat|sharp|"
    "prim(er)?[aousi]*|se[ckg][ou]?n?d[aousi]*|ter(z|ti|cer)[aous]+|q[uv]art[aous]+|first|third|fourth|premiere?s?|"
    "deuxieme|erste[rs]?|zweite[rs]?|pierwsz[ya]|drug[ia]|st|nd|rd|th|mo|ma|zo|er|re|te|eme|no|nr|in|en|em|"
    "and|und|et|ed|y|or|o|ou|oder|vel|lub|con|col|with|d[aeiu]|del|sol([oi]|us|ista?)|tutti|ripien[oi]|divisi|"
    "concert(in[oi]|ant[eoi]|at[oia])|conc|rip|principal[eo]?|obb?l(igat[oiae]?|ig)?|continuo|ad|lib(itum)?|"
    "amore?|amour|caccia|chasse|travers[aoi]|traversiere|transversal|natural[ei]?|grande?|grosse|pizz(icato)?|arco|"
    "chori|u|div|lead|rhythm|backing|pro|ex|gr|pars|seule?|accomp|left|right|hands?|lh|rh|l|r|linke|rechte|main|"
    "droite|gauche|mano|destra|sinistra|derecha|izquierda|"
    "lewa|prawa|reka|upper|lower|high|low|pedal[es]?|manuals?|staff|part"
)


def _simplified(spelling: str) -> str:
    """Copyists double letters, and write y for i, as they please. This suits a pattern as well as a name."""
    return re.sub(r"([a-z])\1+", r"\1", spelling.replace("y", "i"))


def _sized(code: str, pattern: str) -> str:
    before, after = f"({_SIZE})( |(?=...))", f" (d[ie] )?({_SIZE})( (e|and) ({_SIZE}))*"
    return f"({before})?({pattern})({after})?" if code in _SIZED else pattern


@cache
def _any_name() -> re.Pattern[str]:
    """Where two names start at one word the earlier wins, so those that are also sizes come last. Slow to compile."""
    order = sorted(_NAMES, key=lambda code: code == "cbass" or INSTRUMENTS[code].family == "voice")
    return re.compile("|".join(rf"\b(?P<{code}>{_simplified(_sized(code, _NAMES[code]))})\b" for code in order))


_QUALIFIES = re.compile(_simplified(_QUALIFIER))
_JOINS = re.compile(r"(?<=[a-z])(?=[IV]+\b)|(?i:(?<=\bbass)(?=sax)|(?<=\balt)(?=tromp)|(?<=\bsolo)(?=[vck]\w{3}))")
_CROOK = re.compile(r"(\bin \w+) (alto|baso)\b")
"""A horn in B flat is either high or low."""


@lru_cache(maxsize=4096)
def instruments(name: str) -> tuple[str, ...]:
    """Those of a name that says nothing else: "Violino 2do" is a violin, and "Violin Concerto" a title."""
    parted = re.sub(r"[,/&+;]", " and ", _JOINS.sub(" ", name[:200])).casefold().replace("\u0142", "l")
    letters = unicodedata.normalize("NFKD", re.sub(r"\W", " ", unicodedata.normalize("NFC", parted)))
    words = _simplified(" ".join(re.findall("[a-z]+", letters.encode("ascii", "ignore").decode())))
    words = _CROOK.sub(r"\1", words)
    if not words or not all(map(_QUALIFIES.fullmatch, _any_name().sub("", words).split())):
        return ()
    codes = tuple(dict.fromkeys(str(match.lastgroup) for match in _any_name().finditer(words)))
    others = tuple(code for code in codes if code not in ("bass", "vox"))
    if others == codes or not others or in_family(others, "voice"):
        return codes
    # "Violoncello e Basso" has a double bass, and "Piano bass" or "Piano voice 2" is a line of the piano.
    joined = in_family(others, "strings") or re.search(r"\b(e|ed|et|and|und|con|col|o)\b", words)
    return tuple(dict.fromkeys("cbass" if code == "bass" else code for code in codes)) if joined else others
