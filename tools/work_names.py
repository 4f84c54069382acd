"""Name each piece of a manifest as a musician would: "Composer: Title, catalogue number, movement".

A file's title is tidied, then parted into the work's title, its numbers and the movement. Only the first two are ever
taken from another file, and only from one with the same catalogue number: `work` also joins pieces that merely share
a melody. The tables of abbreviations, titles and misprints are model-written.
"""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

import pandas as pd

COLUMNS = ["title", "composer", "genre", "catalogue", "work", "collection"]
# The collections whose titles are file names. The titles of the others were written by editors.
FILE_NAMED = {
    "asap", "batik", "classicalarchives", "classicalguitarmidi", "eduardomourar", "kuhmann", "lop-orchestral",
    "piano-e-competition", "piano-rolls-web", "sankey", "web-misc",
}  # fmt: skip
# Each catalogue as it is printed, and whose works it lists.
CATALOGUES = {
    "op": ("op. ", ".*"), "woo": ("WoO ", "Beethoven"), "hess": ("Hess ", "Beethoven"), "bwv": ("BWV ", "Bach|"),
    "k": ("K. ", "Mozart|Scarlatti"), "d": ("D. ", "Schubert"), "s": ("S. ", "Liszt"), "b": ("B. ", "Chopin"),
    "l": ("L. ", "Debussy|Scarlatti"), "hob": ("Hob. ", "Haydn"), "rv": ("RV ", "Vivaldi"), "hwv": ("HWV ", "Handel"),
    "buxwv": ("BuxWV ", "Buxtehude"), "twv": ("TWV ", "Telemann"), "swv": ("SWV ", "Schutz"), "z": ("Z. ", "Purcell"),
    "wq": ("Wq. ", "C.P.E. Bach"), "h": ("H. ", "C.P.E. Bach"), "sz": ("Sz. ", "Bartok"), "wab": ("WAB ", "Bruckner"),
    "mh": ("MH ", "M. Haydn"), "herey": ("HerEy ", "Eybler"), "harwv": ("HarWV ", "Harrer"), "lwv": ("LWV ", "Lully"),
    "tumw": ("TumW ", "Tuma"), "werw": ("WerW ", "Werner"), "ms": ("MS ", "Paganini"), "m": ("M. ", "Ravel"),
}  # fmt: skip
IN_MOVEMENTS = {"sonata", "sonatina", "duo-sonata", "concerto", "symphony", "quartet", "chamber", "fantasia"}
IN_SETS = {"character-piece", "etude", "prelude", "mazurka", "nocturne", "waltz", "lied"}
GENRES = {
    "": "Piece", "not-classical": "Piece", "character-piece": "Piece", "duo-sonata": "Sonata", "lied": "Song",
    "chamber": "Chamber music", "quartet": "String Quartet",
}  # fmt: skip
ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv", "xvi", "xvii"]
SMALL = "a|an|and|at|de|del|der|des|di|du|en|et|for|from|in|la|le|of|on|the|to|und"
TONICS = ["C", "C-sharp", "D", "E-flat", "E", "F", "F-sharp", "G", "A-flat", "A", "B-flat", "B"]


def rules(table: str, flags: int = 0) -> dict[str, list[tuple[re.Pattern, str]]]:
    """Lines of `pattern => replacement`, each under the last `[heading]`."""
    found = defaultdict(list)
    for line in table.strip().splitlines():
        if "=>" not in line:
            heading = line.strip("[]")
        else:
            pattern, replacement = line.split(" =>")
            found[heading].append((re.compile(pattern, flags), replacement[1:].replace("~", " ")))
    return dict(found)


# How each collection writes its titles. `~` is a space, and `|` parts the work from its movement.
HABITS = rules(r"""
[bel28kent]
^12 Fantasias.*Fantasia (\d+) => Fantasia no. \1 for flute
^\d+ [^,]+, (?=.* op\d) =>
[beregovski]
^(\d+)\. (.*) => \2 (Beregovski no. \1)
[botproductions-choral]
^The (?=Messiah) =>
^(?=#) => Messiah~
(?: -)? #\d+(?::| -) "?([^"]*)"?$ => |\1
[child-ballads]
^child(\d+) => Child Ballad no. \1
[craigsapp]
(BWV \d+)/ => \1.
[dcml]
^(.*?), (.*) \((?:K\d+|\d\d)-(\d)\)$ => \1 movement \3 \2
 \((?:[^()]*\d[^()]*|(?:[\d.]+|c\d+n\d+) .*\))\)$ =>
no\. (?=') =>
^Mazurkas => Mazurka
^Sonata, \w{1,3}$ => Sonata
^((?:Annees de Pelerinage, )?[^,]+), (?!op\.|ou ) => \1|
[drescher]
^Choral-Bog,\s =>
(?<=Lieder), => |
[edition-esser-skala]
\\+ => ~
(?i)^((\w+)\b.*) / 1 \2\b.* => \1
 / [\d.]+[a-z]?(?: \d+)? => |
[emmsap]
^(?:PMFC|Stoessel|McGee|mo|Machaut) .*?\d+[a-z]?[- ](?=[A-Z][a-z' ])(?!\w+ \d+[a-z]?-) =>
^PMFC \d+ | PMFC.* =>
[huron]
^Inventio, Inventio => Invention no.
(?<=[aeiouAEIOU])[/\\^]|(?<=\w)~ =>
^(\w+): (?:\?|[a-z]+\d+)$ => Folk song (\1)
^(\w+): (.*) => \2 (\1)
[jrp]
^[A-Z][a-z]{2}\d{4}[\w.]*- =>
-(?=Kyrie|Gloria|Credo|Sanctus|Agnus|on [A-G]) => ,~
[jsbchorales]
(?:\.0)? \(.* =>
[kernscores]
 \((?:[^ A-Z]+|Ravel - .*)\)$ =>
^Canzoni da sonare.*No\. \d+: =>
 from Cello Suite.*|(?<=BWV \d{4}), (?=[A-Z]\w+, BWV).* =>
, (\d)$ => ~movement \1
(?<=brenner), \d+ =>
^(Lyric Pieces|Miroirs|Peer Gynt.*?), => \1|
[kranenburg]
 (?:O\d\d:|Friedemann|VNoordt).* =>
[measuring-polyphony]
^Montpellier: => Montpellier Codex no.
^IvTrem: (.*) => \1 (Ivrea Codex)
^Fauv: (.*) => \1 (Roman de Fauvel)
[mikrokosmos]
^(.*), (Mikrokosmos.*) => \2|\1
[musedata]
^12 Sonatas for Violin and Bassoc? continuo, => Violin
, op\. @.*\)|, part [a-z]$| \(op[\w-]+\) =>
^Six Concerts.*Konzerte \w+ => Brandenburg Concerto
[music21]
^\w+ (?:robert|clara),|^cpebach, =>
[nifc-chopin]
\s*\([^()]*-[^()]*\)$ =>
\s*\|\s*(?=me|re|e\b) =>
\s*\|\s* => ~
(?i)^\d+\.?\s?(?:i?[eè]?me|[eè]?re?|e|de?|st|nd|rd|th)\b\.?|\bN\.?[or°]?\.? ?\d+\.?|^\d+\. =>
(?i)mazourka => Mazurka
[nifc-polish]
 \[(?:post corr|glosy|partytura)[^]]*\]| - partytura fortepianowa =>
^(?:No\. |nr )?(\d+)\.? (.+) \[(.*[Oo]p\. \d+)\]$ => \3 no. \1|\2
^(.+) \[(.*[Oo]p(?:\.|us) \d+)\]$ => \2|\1
^(?:\d+\. |No\. \d+\. )(.+) \[([^][]+)\]$ => \2|\1
^(.{9,}) \[[^][]{9,}\]$ => \1
^(.+) \[([^][]+)\]$ => \1 (\2)
(?<=\d)[,/] ?([IVX]+)\.$ => ~\1. Satz
([Oo]p\. \d+)[,/] ?(?:No\. )?(\d+)\b\.? => \1 no. \2|
^Il \w+ Libro de [^,]*,|^Sacrarum modulationum, =>
/ => ,~
[openscore]
((?:Op|D)\. ?\d+[a-z]?), (\d+)[a-z]?\s => \1 no. \2|
, (\d+[a-z]?)\s => ~no. \1|
(?<=K\.\d{3})/?\d{3}[a-z]|Hob\.III:?\d+, (?=Op)|, Hob.XXVI.*|, [MV]WV [A-Z]? ?[\d-]+| \(Op\. 10, No\. \d\) =>
[palestrina-miller]
(?<!,) (Kyrie|Gloria|Credo|Sanctus|Benedictus|Agnus(?: I+)?)(?: \d)?$ => , \1
[perso-medieval]
 \(\w+\)$|^.*\(?\d{4} ?- ?\d{4}\)?(?:-\w+)? =>
^.*?(?:\b(?:[Dd]eux|[Tt]rois|[Qq]uatre) voix|polyphonique|MIDI|IDI|Ballata|Caccia|CANTIGAS|inconnue)\s =>
^.*Carmina \d+ (.*) => \1 (Carmina Burana)
[ragtime-web]
 \(.*\)|, arr .* =>
^(.*), (The|A|An)$ => \2 \1
[ryans-mammoth]
 -- (.*) => ~(\1)
[simssa]
 JRP$ =>
[stanford-piano-rolls]
\s*=?: (?=\(|op\.)|\s+=\s+ => ~
^([IVX][ivx]*)\.? (?:(?:hungarian|ung\w*\.?) )?rhapsod\w+.* => Hungarian Rhapsody no. \1
[tasso]
 \(i\.e\..* =>
[tonalities]
^Terpsichore \d+,? ?(?:\d+[.,])? => Terpsichore|
\s\d+\.$|^Gombert\s =>
(?<=[a-z])(?=[A-Z]) => ~
[victoria-alvarez]
^(?!Mis|Req)(?=.*-\d-(?:Kyrie|Gloria|Credo|Sanctus|Benedictus|Agnus)) => Missa~
-\d+-|-(?=(?:im)?pares|todos) => ,~
^OD, => Officium defunctorum,
-(a \d)(?:-\d+)? => ~\1
""")
# What file names hold besides the title.
WORKS = "suite|partita|sonata|sonatin[ae]|concerto|symphony"
PARTS = (
    "all[ae]man|co[ur]r?[ae]nt|[sz]araband|gig[ua]|m[ie]nuet|gavott|bour+[eé]|prelud|ouvert|rond[eo]|aria|fug[ua]|"
    "allegr|andant|adagio|larg|presto|grave|finale|forlan|overt|pass[ae]?[cp]|badiner|air\\b|polona|double|chaconn"
)
CLUTTER = rules(
    r"""
[before the composer]
 \[[^]]* / .*|(?<=\w) \[.{25,} =>
^(.*) / Bwv ''(?:Little )(.*)'' => \2|\1
^Variation 00 Aria.* => Goldberg Variations|Aria
^Variation (\d+) / .*Goldberg.* => Goldberg Variations|Variation \1
 / .*|^W2009 =>
''|[`"] => '
_ => ~
(?i)[(\[](?:[^()\[\]]*\b(?:seq|pb|cb|roll|recital|gala|vers?|reduced|competition|spurious)\b[^()\[\]]*|nc|c)[)\]].* =>
(?i)\bseq\b.*|\b(?:no )?repeat$|reduced for piano only|\b(?-i:Ed)\b|-\d+BRD|-1902|\b(?:[1-9]\d|[2-9])\d{3,4}[a-z]?\b =>
\[[^]]*\]|\b1[6-9]\d\d(?:-\d{4})?$ =>
\((?:[^()]*\d[^()]*|[A-Z]+|Mordvinov|Yarden|Yanagitani|DeTurk|victoria|sun|[Kk]o[lr][\w-]+|)\) =>
[after the composer]
^gm? (?=[a-z]{4})|^J S-Bach - |^Johannes Brahms =>
(?:^|(?<=\w ))(?<!WoO )\d\.?(?=[A-Z][a-z]{3})(?!Guitar|Mouv|Mov) => |
(?<=[A-G])(?=Op\b) => ~
(?<=[a-z])(?=[A-Z])(?<!\bWo)(?<!\bBux)(?<!\bMc)|(?<=[a-z]{3})(?=\d)|(?<=[IV])(?=[A-Z][a-z]{2}) => ~
(?<=\d)(?=[A-Z][a-z])|(?<=\w)(?=\()|(?<=\d\.)(?=[A-Z]) => ~
(?i)\b(op|opus|no|mov|mvt|bwv|woo|symphony|fugue|part|act|book|[dksl])-+(?=\d) => \1~
(\d+)-of-\d+-? (Prelude|Etude)s Op (\d+) => \2 op. \3 no. \1
(\d+)-of-\d+ => no. \1
^(?:\d\d[a-z]?\.?|[Ff]rom)\s =>
(?i)\b([A-G])[- ]?(?:flat|b)[- ]?(maj|min)(?:or)?\b => \1-flat \2or
(?i)\b([A-G])[- ]?(?:sharp|#)[- ]?(maj|min)(?:or)?\b => \1-sharp \2or
\b([A-G])[- ]?(?i:(maj|min)(?:or)?)\b => \1 \2or
\b([A-G])m\b => \1 minor
(?i)\b(Etude|Prelude|Sonata|Ballade|Scherzo|Waltz)e?s(?= (?:op )?\d)(?<!Three Etudes) => \1
^(Piano Sonata|Symphony) (\d\d?)-(\d)$ => \1 no. \2 movement \3
^(Piano Sonata \d\d?)-\d \d$ => \1
^(Piano Sonata|Symphony) (?=\d\d?\b) => \1 no.~
(?<=Sonata|.Etude)-(\d)$ => ~\1
(?<=[Oo]p )(\d+) (Prelude|Fugue) (\d+)$ => \1 no. \3 \2
^Piano Sonata (\d{3})-(\d)$ => Piano Sonata D \1 movement \2
^Keyboard Sonata (\d+)-(\d)$ => Sonata Hob XVI:\1 movement \2
^Sonata (\d) (\d)(?:st|nd|rd|th)$ => Sonata no. \1 movement \2
\bConcert\b(?= n) => Concerto
\b(?:Strings Cuartet|Cuarteto)\b => String Quartet
\bSonate\b => Sonata
\bSon\b(?= Op|$|-) => Sonata
\bNoct?\b => Nocturne
\bMazur\b => Mazurka
\bEt\b(?= Op|-) => Etude
\bRhap\b => Rhapsody
\bconc\b => Concerto
\bPF\b => Prelude and Fugue~
\b[Vv]ar ?(?=\d) => Variation~
^Variations? Goldberg => Goldberg Variations
^Lieder(?= op| D)|\bin(?= op)|\bDrchew =>
\s&\s => ~and~
 - (no\.? \d+) => ~\1|
(?i)^((?:Bwv\d+ )?(?:\w+ )?(?:WORKS) (?:(?!\bOp|\bBWV|\bMov|\|).)*?)(?: \d)? (?=PARTS) => \1|
""".replace("WORKS", WORKS).replace("PARTS", PARTS)
)
SPELLINGS = rules(
    r"""
[]
Natchmusik => Nachtmusik
Corolian => Coriolan
Prometeus => Prometheus
Harpsicord => Harpsichord
Fur Elize => Für Elise
Bour+ee => Bourrée
Pass?e ?pied|Passpied => Passepied
(?<!chant )(?<!chanson )\bPolonais\b => Polonaise
Tocatta => Toccata
Passcaglia => Passacaglia
Brandeburg => Brandenburg
Bagatella => Bagatelle
Llittle => Little
Euroica => Eroica
Carneval(?!\w) => Carnaval
\bSherzo => Scherzo
\bhocolate => Chocolate
\bHildrens => Children's
Grandfathe\b => Grandfather's
Sopriso => Sospiro
\bLhomme => L'homme
\bl ?Eau\b => l'eau
Morceau de Fantasie(?= Op) => Morceaux de fantaisie
Etude Tableau => Etude-Tableau
Stars and Strips => Stars and Stripes
Swipsey => Swipesy
\bPi.ce(?= Dans) => Pièce
Pia No\b => piano
Quatuour => Quatuor
^Waltzes(?= op.* no) => Waltz
""",
    re.IGNORECASE,
)[""]
# Abbreviations that stand for a well-known work. Each is matched at the start of a title, after the composer's name.
ABBREVIATIONS = rules(
    r"""
[Bach]
0(\d{3})00(?:b|qt).* => Chorale BWV \1
BWV-0808 (Mov-\d+ .*) English Suite => English Suite no. 3 BWV 808 \1
(BWV-07\d\d) No-\d+ 2-part invention => Invention \1
Part?(?=BWV) => Partita~
(?:part|emajor.*)$ => Violin Concerto no. 2 BWV 1042
Toccata911 => Toccata BWV 911
air Bach.* => Air
Prelude from the (English Suite .*) => \1|Prelude
bwv ?(\d{3})[a-z]?(?:\(\d\))?\.(\d+).* => Chorale BWV \1.\2
(?:bsgjg).* => Sei gegrüßet, Jesu gütig BWV 768
Part6Tocc => Partita no. 6 BWV 830|Toccata
(?:ChrFF|Fantasia and Fugue BWV903).* => Chromatic Fantasia and Fugue BWV 903
PreludeEnglsh6 => English Suite no. 6 BWV 811|Prelude
(?:joy of man|Ode to Joy).* => Jesu, Joy of Man's Desiring
Bwv0565.* => Toccata and Fugue in D minor BWV 565
[Beethoven]
mvmnt\W?(\d)(?: all)? => String Quartet movement \1
.*'Fur Elize'.* => Bagatelle "Für Elise" WoO 59
Freude S.* => Ode to Joy
[Bizet]
torreador => Carmen|Toreador Song
[Brahms]
Sonata 2 pianos n34b => Sonata for two pianos op. 34b
lullaby => Wiegenlied op. 49 no. 4
[Chabrier]
Chabespa => España
[Chopin]
mazrka.* => Mazurka
Prelude in A Minor(?=, Op. 28, No. 9) => Prelude in E major
Nocturne 21 => Nocturne no. 21
[Copland]
APPSPG.* => Appalachian Spring
hoedown.* => Rodeo|Hoe-Down
[Couperin]
bari myst => Les Barricades mystérieuses
[Debussy]
l000 etude => Etude retrouvée
l000 soirs => Les soirs illuminés par l'ardeur du charbon
l(\d{3})(?:-(\d\d))? .* => L \1-\2
(?:Prel2|Preludes Book 2 No)[- ](\d+).* => L 123-\1
Prel1[- ](\d+) => L 117-\1
Etude No (\d+).* => L 136-\1
Estampes? (\d).* => L 100-\1
ImageII-(\d) => L 111-\1
Images Book 1 (\d).* => L 110-\1
Feux d'artifice.* => L 123-12
.*Collines d'Anacapri.* => L 117-5
.*Poissons d'or.* => L 111-3
Images1 (\d) => L 110-\1
(?:Pour le Piano |PourPia-|Deb-plp)(\d) => L 95-\1
Deb-iou(\d) => L 87-\1
Deb-ps\d => Petite Suite
Deb-ep\d => Six épigraphes antiques
Deb-lpql => L 121
(?:L'?)?isle ?J.* => L 106
(?:Suite Bergamasque )?Clair de Lune => L 75-3
.*Jardins sous la pluie.* => L 100-3
PreludeIILaPuerta => L 123-3
Fille Cheveux Lin|Girl With the Flaxen Hair => L 117-8
Afternoon of a Fawn.* => Prélude à l'après-midi d'un faune
la mer . (\d) => La Mer movement \1
[Faure]
(?:Fau-dol|Dolly Suite 0)(\d).* => Dolly op. 56 no. \1
faurreq.* => Requiem op. 48
(?:cantique|racine)$ => Cantique de Jean Racine op. 11
sici?lienn?$ => Sicilienne op. 78
piano quart => Piano Quartet
[Grieg]
Tospring => To Spring op. 43 no. 6
Lyric(?=Op) => Lyric Pieces~
(Op-12 No-\d+) \(Poetic.* => Lyric Pieces \1
(.*) \((Holberg|Peer Gynt)\) => \2 Suite|\1
[Handel]
(?:mesiah|hand ms).* => Messiah HWV 56
Chaconn435 => Chaconne HWV 435
[Haydn]
16[- ](\d\d)(?:[- ](\d))?$ => Sonata Hob XVI:\1 \2
[Ligeti]
(?:Lescalier|DevilsStaircase) => Etude no. 13|L'escalier du diable
[Liszt]
(?:Pag141-|Gran Etudes de Paganini )(\d).* => S 141-\1
(?:Transcendental Etudes? |TransEtude )(?:No-0?)?(\d+).* => S 139-\1
(?:ChasseNeige) => S 139-12
Wilde? ?Jagd.* => S 139-8
Dan(?:te)?S1[67]1 7 => S 161-7
(?:Leggier|Concert Etude No-2, ..La Legg).* => S 144-2
.*Un So[sp]+[ir]+[rs]o.* => S 144-3
(?:Hungarian Rhapsod(?:y|ies?) (?:No-)?|S244 )(\d+).* => Hungarian Rhapsody no. \1 S 244
(\d+)th (?:hungarian )?rhapsody => Hungarian Rhapsody no. \1 S 244
hung rhap => Hungarian Rhapsody no. 2 S 244
(?:Concert Etude )?S(1\d\d)[- ](\d+)$ => S \1-\2
(?:RhapEsp|Tar|DonJuan|PF )(?=S\d) =>
[Mendelssohn]
sngwow.* => Song without Words
RondoCap => Rondo capriccioso~
[Mozart]
(478|493) (\d) => Piano Quartet K \1 movement \2
nacht$|g mozart => K 525
con 4 clarinet => Clarinet Concerto K 622
I+[- ](?:e-minor|allegro|adagio|rondoallegro)$ =>
k551-symphony.* => Symphony no. 41 K 551 'Jupiter'
[Mussorgsky]
Bilder einer.*|The complete piano.* => Pictures at an Exhibition
(.*) \(Pictures\) => Pictures at an Exhibition|\1
Pictures At An Exhibition - No-\d+ (.*?)(?: No-10 (.*))?$ => Pictures at an Exhibition|\1|\2
[Prokofiev]
prkson6(\d) => op. 82 movement \1
Sarc => Sarcasms~
[Rachmaninoff]
rach2-(\d) => Piano Concerto no. 2 op. 18 movement \1
pagvar(\d+)|Paganini Variations No.(\d+) => Rhapsody on a Theme of Paganini op. 43|Variation \1\2
polkadwr => Polka de W. R.
(?:racelegy|ElegiOp3No1) => Elégie op. 3 no. 1
RachConc1-3 => Piano Concerto no. 1 movement 3
[Ravel]
Gaspard(?: de la Nuit)?[- ](\d).* => M 55-\1
Gaspard$ => M 55
Ondine$ => M 55-1
Sonatine (\d)$ => Sonatine movement \1
Jeux d'eau \(.* => Jeux d'eau
Miroirs (\d).* => M 43-\1
Miroirs, ([^(]*) \(.* => Miroirs M 43|\1
(?:JeuxDeau|rv jeude) => Jeux d'eau
Valses$ => Valses nobles et sentimentales
Pavane$ => Pavane pour une infante défunte
[Saint-Saens]
Macabre => Danse macabre
[Scarlatti]
scad (\d+) => K \1
[Schubert]
MMusical => Moment musical~
[Schumann]
Schu-ns(\d) => Nachtstücke op. 23 no. \1
Carn(?=Op)|Schu-s22 =>
Kreisleriana (\d)$ => op. 16 no. \1
[Scriabin]
Sonate no\.? ?(\d+), Mouvement no\.? ?(\d) => Piano Sonata no. \1 movement \2
[Shostakovich]
Op32.* =>
[Smetana]
moldau => Má vlast|Vltava (The Moldau)
[Richard Strauss]
ein helden.* => Ein Heldenleben
[Tchaikovsky]
Tchaik(?:Sym)?2-(\d)|Sym2-(\d) => Symphony no. 2 movement \1\2
'Seasons' No-(\d+) => op. 37a no. \1
pete waltz.* =>
(?:The )?'Nutcracker Suite'|Casse noisette suite:? op. 71 => The Nutcracker op. 71
Waltz of the Flowers => The Nutcracker|Waltz of the Flowers
14b .* => The Nutcracker|Tarantella
sp fairy|14c\. .* => The Nutcracker|Dance of the Sugar-Plum Fairy
10 MountainCandy.*|GP 8 nut => The Nutcracker
[01]\d[a-e]?\.? (?=[A-Zh(]) => The Nutcracker|
(.+?) (?:from )?'Nutcracker Suite' => The Nutcracker|\1
(?:Swan Lake act-\d|Lake Of The Swans Act 1) (\d+)(?:-.*)? => Swan Lake no. \1|
""",
    re.IGNORECASE,
)
# The titles of works whose files give a number at most. After a colon come the pieces of a set, in order.
TITLES = """
Bach bwv 903 Chromatic Fantasia and Fugue; 971 Italian Concerto; 988 Goldberg Variations; 1079 The Musical Offering
Bach bwv 825 Partita no. 1; 826 Partita no. 2; 827 Partita no. 3; 828 Partita no. 4; 829 Partita no. 5
Bach bwv 830 Partita no. 6; 1046 Brandenburg Concerto no. 1; 1047 Brandenburg Concerto no. 2
Bach bwv 1048 Brandenburg Concerto no. 3; 1049 Brandenburg Concerto no. 4; 1050 Brandenburg Concerto no. 5
Bach bwv 1051 Brandenburg Concerto no. 6; 1007 Cello Suite no. 1; 1008 Cello Suite no. 2; 1009 Cello Suite no. 3
Bach bwv 1010 Cello Suite no. 4; 1011 Cello Suite no. 5; 1012 Cello Suite no. 6; 1001 Violin Sonata no. 1
Bach bwv 1002 Violin Partita no. 1; 1003 Violin Sonata no. 2; 1004 Violin Partita no. 2; 1005 Violin Sonata no. 3
Bach bwv 1006 Violin Partita no. 3
Beethoven op 129 Rondo a capriccio; 120 Diabelli Variations
Berg op 1 Piano Sonata
Brahms op 35 Variations on a Theme of Paganini; 24 Variations and Fugue on a Theme of Handel; 116 Fantasien
Brahms op 118 Klavierstücke; 119 Klavierstücke
Chopin op 23 Ballade no. 1; 38 Ballade no. 2; 47 Ballade no. 3; 52 Ballade no. 4; 20 Scherzo no. 1; 31 Scherzo no. 2
Chopin op 39 Scherzo no. 3; 54 Scherzo no. 4; 35 Piano Sonata no. 2; 58 Piano Sonata no. 3; 65 Cello Sonata
Chopin op 4 Piano Sonata no. 1; 66 Fantaisie-Impromptu; 61 Polonaise-Fantaisie; 13 Fantasy on Polish Airs; 8 Piano Trio
Chopin op 2 Variations on "Là ci darem la mano"; 22 Andante spianato et Grande polonaise brillante
Debussy l 9 Danse bohémienne; 66 Arabesque; 67 Mazurka; 68 Rêverie; 69 Tarantelle styrienne; 70 Ballade; 82 Nocturne
Debussy l 71 Valse romantique; 87 Images oubliées; 99 D'un cahier d'esquisses; 105 Masques; 106 L'isle joyeuse
Debussy l 108 Morceau de concours; 114 Le petit nègre; 121 La plus que lente; 132 Berceuse héroïque; 138 Elégie
Debussy l 133 Page d'album; 75 Suite bergamasque: Prélude/Menuet/Clair de lune/Passepied
Debussy l 95 Pour le piano: Prélude/Sarabande/Toccata
Debussy l 100 Estampes: Pagodes/La soirée dans Grenade/Jardins sous la pluie
Debussy l 110 Images, book 1: Reflets dans l'eau/Hommage à Rameau/Mouvement
Debussy l 111 Images, book 2: Cloches à travers les feuilles/Et la lune descend sur le temple qui fut/Poissons d'or
Debussy l 113 Children's Corner: Doctor Gradus ad Parnassum/Jimbo's Lullaby/Serenade for the Doll/\
The Snow Is Dancing/The Little Shepherd/Golliwogg's Cakewalk
Debussy l 117 Préludes, book 1: Danseuses de Delphes/Voiles/Le vent dans la plaine/\
Les sons et les parfums tournent dans l'air du soir/Les collines d'Anacapri/Des pas sur la neige/\
Ce qu'a vu le vent d'ouest/La fille aux cheveux de lin/La sérénade interrompue/La cathédrale engloutie/\
La danse de Puck/Minstrels
Debussy l 123 Préludes, book 2: Brouillards/Feuilles mortes/La puerta del vino/Les fées sont d'exquises danseuses/\
Bruyères/Général Lavine/La terrasse des audiences du clair de lune/Ondine/Hommage à S. Pickwick/Canope/\
Les tierces alternées/Feux d'artifice
Debussy l 136 Etudes: Pour les cinq doigts/Pour les tierces/Pour les quartes/Pour les sixtes/Pour les octaves/\
Pour les huit doigts/Pour les degrés chromatiques/Pour les agréments/Pour les notes répétées/\
Pour les sonorités opposées/Pour les arpèges composés/Pour les accords
Ginastera op 2 Danzas argentinas; 22 Piano Sonata no. 1
Granados op 46 Allegro de concierto
Liszt s 139 Transcendental Etudes: Preludio/Molto vivace/Paysage/Mazeppa/Feux follets/Vision/Eroica/Wilde Jagd/\
Ricordanza/Allegro agitato molto/Harmonies du soir/Chasse-neige
Liszt s 141 Grandes études de Paganini; 144 Trois études de concert: Il lamento/La leggierezza/Un sospiro
Liszt s 145 Two Concert Etudes: Waldesrauschen/Gnomenreigen; 162 Venezia e Napoli: Gondoliera/Canzone/Tarantella
Liszt s 161 Années de pèlerinage, Italie: Sposalizio/Il penseroso/Canzonetta del Salvator Rosa/\
Sonetto 47 del Petrarca/Sonetto 104 del Petrarca/Sonetto 123 del Petrarca/Après une lecture du Dante
Liszt s 178 Piano Sonata in B minor; 254 Rhapsodie espagnole; 418 Réminiscences de Don Juan; 514 Mephisto Waltz no. 1
Liszt s 124 Piano Concerto no. 1; 462 Preludes and Fugues after Bach
Medtner op 51 Tales
Mozart k 246 Piano Concerto no. 8; 450 Piano Concerto no. 15; 525 Eine kleine Nachtmusik
Prokofiev op 14 Piano Sonata no. 2; 28 Piano Sonata no. 3; 29 Piano Sonata no. 4; 82 Piano Sonata no. 6
Prokofiev op 83 Piano Sonata no. 7; 84 Piano Sonata no. 8; 22 Visions fugitives
Rachmaninoff op 16 Moments musicaux; 33 Etude-Tableau; 39 Etude-Tableau; 36 Piano Sonata no. 2
Rachmaninoff op 42 Variations on a Theme of Corelli
Ravel m 43 Miroirs: Noctuelles/Oiseaux tristes/Une barque sur l'océan/Alborada del gracioso/La vallée des cloches
Ravel m 55 Gaspard de la nuit: Ondine/Le gibet/Scarbo
Schubert d 760 Wanderer Fantasy; 780 Moment musical; 899 Impromptu; 935 Impromptu; 946 Klavierstücke
Schumann op 9 Carnaval; 13 Symphonic Etudes; 16 Kreisleriana; 17 Fantasie in C major; 20 Humoreske; 15 Kinderszenen
Schumann op 11 Piano Sonata no. 1; 22 Piano Sonata no. 2; 133 Gesänge der Frühe; 6 Davidsbündlertänze
Tchaikovsky op 37a The Seasons; 71 The Nutcracker; 74 Symphony no. 6 "Pathétique"
"""
# Finished names whose number or key a source has wrong.
MISPRINTS = rules(r"""
[]
(?<=^Bach: Partita for solo violin, no. 1 in )D major => B minor
^Bach: Sonata no. 4(?=, BWV 1004) => Bach: Violin Partita no. 2
^Bach: Two Violins Concerto no. 3 => Bach: Concerto for two violins
^(Beethoven: Kreutzer.*), op. 2 no. 1 => \1
^Beethoven: Symphonie, op. 92 no. 7 => Beethoven: Symphony no. 7, op. 92
^Beethoven: Sonatina no. 1, op. 5 => Beethoven: Sonatina
^Brahms: Hungarian Rhapsody no. 2, op. 792 => Brahms: Rhapsody, op. 79 no. 2
^Brahms: Violin Sonata, op. 78 no. 1 => Brahms: Violin Sonata no. 1, op. 78
^(Brahms: Lullaby.*)op. 40 => \1op. 49
(?<=^Chopin: Prelude in C )minor(?=, op. 28 no. 1$) => major
(?<=^Chopin: Mazurka in )C minor(?=, op. 30 no. 4) => C-sharp minor
(?<=^Dvorak: Humoreske, op. )10\b => 101
^(Grieg: An Den frühling|Grieg: Hochzeitstag auf tro\w+)(, op. \d+) no. 1 => \1\2 no. 6
(?<=^Handel: )Piece, HWV 327 => Harpsichord Suite no. 2, HWV 427
(?<=^Haydn: String Quartet in D minor, op. 42) no. \d =>
(?<=^Liszt: )Concert Etude no. 2.*S. 1442 => Trois études de concert, S. 144 no. 2, La leggierezza
(?<=^Mendelssohn: Violin Concerto, op. )63 => 64
(?<=^Mozart: )Laudate Dominus, K. 335 => Laudate Dominum, K. 339
(?<=^Schubert: Fantasie, op. 103) no. 17 =>
(?<=^Schumann: Piano Sonata no. 2, op. 22) no. 2 =>
(?<=^Schumann: Soldatemarsch, op. 68 no. )10 => 2
(?<=^Schumann: Im Wunderschonen Monat Mai, op. )39 => 48 no. 1
(?<=^Sibelius: Romance des dur, op. )34 => 24
(?<=^Tchaikovsky: )Six Pieces on One Theme(?=, op. 19) => Six Pieces
(?<=^Wagner: )(.*Tannhäuser), op. 94 => \1
""")[""]
NUMBER = re.compile(
    rf"(?i)(?<![^\W\d])(?P<kind>opus|kv|longo|{'|'.join(CATALOGUES)})[.,]? ?(?P<number>\d+(?:[a-d]\b)?)(?!\d|mov|st|nd)"
    r"(?:[,.:]? ?(?:no|nr|n)[.°]? ?(?P<piece>\d+)[a-z]?\b|(?<=\d)[.:](?P<dotted>\d+)\b|[- ](?P<bare>\d\d?)?$)?"
)
HOBOKEN = re.compile(r"(?i)(?:\bhob\.? ?([XVI]+)|\b(XVII?))[-:. /]*(\d+)(?: (\d)$)?")
MOVEMENT = re.compile(
    r"(?i)\b(?:(?:movement|mouv|mov't|mov|mvt)[. ]*(\d+|[a-f]\b)(?![-\d]| and \d)(?:st|nd|rd|th|[a-d]\b)?\.?"
    r"|(?<![-\d])(?<!and )(\d+)(?:st|nd|rd|th|er)?[- ]?(?:movement|movmt|mov|mvt)\b(?![. ]*\d)|([IVX]+)\. Satz)"
)
MOVEMENTS = re.compile(r"(?i)\b\d+-\d+ ?movs?\b|\bmov \d+(?: and |-)\d+|\b\d\w\w and \d\w\w mov\w*")
KEY = re.compile(r"(?:,? in)? \b[A-G](?:-flat|-sharp|[b#])?(?: (?i:major|minor)|(?= *(?:$|[|,])))")
# What is left beside a catalogue number and says nothing: a key, another number, a conjunction.
REMAINDER = re.compile(
    r"(?i)[A-H](?:[ie]?s)?(?:[- ](?:flat|sharp))?(?:[- ](?:dur|moll|major|minor))?|[\d ]+(?:a|var| R)?|and(?: .{1,6})?"
)
FORM = re.compile(
    r"(?i)(?:(?:piano|keyboard|string|violin|trio) )?"
    r"(sonatin|sonat|symphon|concert|quartet|[eé]tude|pr[eé]lud|mazurka|nocturne|waltz|valse|polonaise|chorale"
    r"|inventi|sinfonia)"
    r"\w*(?: no\. \d+)?(?: in [A-G]\S*(?: m..or)?)?(?: \d+)?"
)


@dataclass
class Name:
    """`numbers` has the number in each catalogue, with that of the piece within it: `{"op": ("17", "4")}`."""

    composer: str
    genre: str
    title: str
    numbers: dict[str, tuple[str, str]]
    movement: str
    part: str
    edited: bool

    @property
    def keys(self) -> list[tuple[str, ...]]:
        return [(self.composer, kind, *number) for kind, number in self.numbers.items()]

    def __str__(self) -> str:
        title = self.title or GENRES.get(self.genre, self.genre.replace("-", " ").capitalize())
        if title == "Piece" and not self.numbers:
            title = "Unnamed piece"
        pieces = [title, *printed(self.numbers), self.movement and f"movement {self.movement}", self.part]
        return f"{self.composer}: " * bool(self.composer) + ", ".join(dict.fromkeys(filter(None, pieces)))


def printed(numbers: dict[str, tuple[str, str]]) -> list[str]:
    """As in "op. 90 no. 2, D. 899": the piece's number is given once."""
    texts, given = [], {""}
    for kind in filter(numbers.__contains__, CATALOGUES):
        number, piece = numbers[kind]
        joint = {"bwv": "/", "twv": ":", "herey": "/"}.get(kind, " no. ")
        texts.append(CATALOGUES[kind][0] + number + (joint + piece) * (piece not in given))
        given.add(piece)
    return texts


def rewritten(text: str, table: list[tuple[re.Pattern, str]]) -> str:
    for pattern, replacement in table:
        text = pattern.sub(replacement, text).strip()
    return text


def words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower())


def stems(title: str) -> set[str]:
    """The words that tell one title from another, without their endings."""
    return {word[:5] for word in words(KEY.sub("", title)) if len(word) > 3} - {"piano", "sonat"}


@cache
def lists(kind: str, composer: str) -> bool:
    return kind in CATALOGUES and bool(re.fullmatch(CATALOGUES[kind][1], composer))


@cache
def known_titles() -> dict[tuple[str, ...], tuple[str, list[str]]]:
    known = {}
    for line in TITLES.strip().splitlines():
        composer, kind, works = line.split(" ", 2)
        for work in works.split("; "):
            number, title = work.split(" ", 1)
            title, _, pieces = title.partition(": ")
            known[composer, kind, number] = title, pieces.split("/") if pieces else []
    return known


@cache
def is_surname(word: str, composer: str) -> bool:
    """However it is misspelt or cut short."""
    word, surname = "".join(words(word)), "".join(words(composer.split()[-1]))
    if len(word) > 4 and surname.startswith(word):
        return True
    return (
        word[:1] == surname[:1] and len(word) < len(surname) + 2 and SequenceMatcher(None, word, surname).ratio() > 0.8
    )


def without_composer(text: str, composer: str) -> str:
    if not composer:
        return re.sub(r"^(?:BACH.* - |Bach (?:AM )?)", "", text)
    before, dash, after = text.partition(" - ")
    if dash and len(before.split()) < 5 and any(is_surname(word, composer) for word in before.split()):
        return after if not re.search(r"\d", before) else text.split(" ", 1)[1]
    forenames = "Zani de|de|George|Franz|cpe|Rimsky|Barrios(?= Mangore)|BACH Johann Sebastian -"
    text = re.sub(rf"^(?:{forenames}) |^Saint(?=Saens)|^Le(?=Roy)", "", text)
    first = re.match(r"[A-Z]{3,}\b|[A-Za-z][a-z]+(?:[- ](?:Lobos|Tedesco|Torroba|Berger))?", text)
    if first and (is_surname(first[0], composer) or first[0] in ("Mangore", "Logy", "Torroba", "Saens", "Korsakov")):
        text = text[first.end() :]
    return re.sub(rf"(?i)(?:-[A-Z]\w+)?-{re.escape(composer.split()[-1])}$", "", text).strip(" ,-")


def tidied(row) -> str:
    text = unicodedata.normalize("NFKC", html.unescape(row.title))
    if row.genre == "not-classical":
        return re.sub(
            r"(?<=[a-z])(?=[A-Z])|_", " ", re.sub(r"(?:-(?:kar|pt|rev)\w*|_(?:gw|d[cmt]|j\w{1,2})| GM)$", "", text)
        )
    if row.collection in FILE_NAMED:
        text = without_composer(rewritten(text, CLUTTER["before the composer"]), row.composer)
    for pattern, replacement in ABBREVIATIONS.get(row.composer, []):
        if found := pattern.match(text):
            text = found.expand(replacement) + text[found.end() :]
            break
    text = rewritten(text, HABITS.get(row.collection, []))
    if row.collection in FILE_NAMED:
        text = rewritten(text, CLUTTER["after the composer"])
    return rewritten(" ".join(text.split()), SPELLINGS)


def polished(text: str) -> str:
    """One phrase of a name, in the usual case and without stray punctuation."""
    text = re.sub(r"\(\W*\)|[][{}]|(?i:\(?op\.? ?posth\w*\.?\)?)", "", text)
    if text.count("(") != text.count(")"):
        text = re.sub(r"[()]", "", text)
    shouted = r"\b(?![IVXL]+\b)[A-Z][A-Z']+\b" if re.search("[A-Z]{4}", text) else "$^"
    text = re.sub(shouted, lambda m: m[0].capitalize(), text)
    text = re.sub(r"\b([a-g])(?=(?: flat| sharp)? m[ai][jn]or| flat| sharp)", lambda m: m[1].upper(), text)
    text = re.sub(r"(?i)(?:\b(?:no|nr|n)[.°]? ?|#)0*(\d+)", r"no. \1", text)
    text = re.sub(r"(?<=no\. )[IVX][ivx]*$", lambda m: str(ROMAN.index(m[0].lower()) + 1), text)
    text = re.sub(r"\b0+(?=\d)", "", text)
    text = re.sub(
        r"\b([A-G])(b|#| flat| sharp)(?= M| m|$)", lambda m: m[1] + ("-sharp", "-flat")[m[2][-1] in "bt"], text
    )
    text = re.sub(r"(?<=\w), (?=[A-G]\S* m..or)|(?<=\b[A-G])-(?=m..or)", " ", text)
    text = re.sub(r"\b(?:[Ii]n )?([A-G](?:-flat|-sharp)?) [Mm](ajor|inor)", r"in \1 m\2", text)
    text = re.sub(r"(?<!\w)'(\w.*?)'+(?!\w)", r'"\1"', text)
    text = re.sub(r"\s+(?=[,:])|(?<=,)\s*,", "", " ".join(text.split())).strip(" ,:;-=/").lstrip(". ")
    text = re.sub(r'(?<=\w{3})\.$|(?<=\d)\.$|^"([^"]*)"$|^\(([^()]*)\)$', r"\1\2", text)
    return text if text.startswith(("no. ", "in ")) or not text else text[0].upper() + text[1:]


def coded(code: str, composer: str) -> dict[str, tuple[str, str]]:
    """The number in a manifest's `op17-4`, `hob-xvi-52` or `werw-b-48`."""
    if found := re.fullmatch(r"hob(?:-([xvi]+)|(\d+))-(\d+)", code):
        kind, number = "hob", (f"{(found[1] or ROMAN[int(found[2]) - 1]).upper()}:{found[3]}", "")
    elif found := re.fullmatch(r"(tumw|werw)-([a-z][-\ds]+)", code):
        kind, number = found[1], (found[2].upper().replace("-", "."), "")
    elif found := re.fullmatch(r"([a-z]+)0*(\d+[a-d]?)(?:-0*(\d+))?", code):
        kind, number = found[1], (found[2], found[3] or "")
    else:
        return {}
    return {kind: number} if lists(kind, composer) else {}


def parsed(row) -> Name:
    """What a file's own title and catalogue number say."""
    name = Name(row.composer, row.genre, "", {}, "", "", row.collection not in FILE_NAMED)
    listed = coded(row.catalogue, row.composer)

    def number(found: re.Match) -> str:
        kind = {"opus": "op", "kv": "k", "longo": "l"}.get(found["kind"].lower(), found["kind"].lower())
        if not lists(kind, row.composer):
            return found[0]
        whole = found["number"].lstrip("0").lower()
        piece, bare = (found["piece"] or found["dotted"] or "").lstrip("0"), (found["bare"] or "").lstrip("0")
        if row.genre in IN_SETS or kind in ("l", "s", "m") or listed.get(kind) == (whole, bare):
            piece = piece or bare
        elif row.genre in IN_MOVEMENTS:
            name.movement = bare
        name.numbers.setdefault(kind, (whole, piece))
        return "|"

    def hoboken(found: re.Match) -> str:
        name.numbers["hob"] = f"{(found[1] or found[2]).upper()}:{int(found[3])}", ""
        name.movement = found[4] or ""
        return "|"

    text, after = MOVEMENTS.sub("|", tidied(row)), ""
    if found := MOVEMENT.search(text):
        text, after = text[: found.start()].strip(), text[found.end() :]
    if row.composer == "Haydn":
        text, after = HOBOKEN.sub(hoboken, text), HOBOKEN.sub(hoboken, after)
    text = NUMBER.sub(number, text)
    if found and found[3]:
        name.movement = str(ROMAN.index(found[3].lower()) + 1)
    elif found:
        name.movement = str(int(count) if (count := found[1] or found[2]).isdigit() else ord(count.lower()) - 96)
    after = NUMBER.sub(number, after)
    for kind, (whole, piece) in listed.items():
        if name.numbers.get(kind, (whole, "")) == (whole, ""):
            name.numbers[kind] = whole, piece
    if name.numbers and not name.edited:  # The keys in file names are too often wrong.
        text = KEY.sub("", text.replace("|", "| "))
    title, *parts = [phrase for phrase in map(polished, text.split("|")) if phrase] or [""]
    parts += filter(None, map(polished, after.split("|")))
    if parts and (scoring := re.match(r"For (\d|Violin|Cello|Flute|Oboe).*", parts[0])):
        title, parts = f"{title} f{scoring[0][1:]}", parts[1:]
    name.title, name.part = (
        title[:1].upper() + title[1:],
        ", ".join(part for part in parts if not REMAINDER.fullmatch(part)),
    )
    return arranged(name, re.findall(r"""(?:^|\|)\s*['"]([^|]+?)['"]+\s*(?:$|\|)""", f"{text}|{after}"))


def arranged(name: Name, nicknames: list[str]) -> Name:
    """Puts a serial number, key or nickname where it belongs: "Symphony op93 n8" is not op. 93 no. 8."""
    for kind, (whole, piece) in name.numbers.items():
        alone = (
            re.fullmatch(r"Symphony.*|Overture.*|(?:Piano|Violin) Concerto", name.title) and name.composer != "Vivaldi"
        )
        if piece and (alone or (kind in ("k", "d", "bwv", "rv", "hwv") and name.title and name.genre in IN_MOVEMENTS)):
            name.title, name.numbers[kind] = name.title + f" no. {piece}" * ("no. " not in name.title), (whole, "")
        elif piece and name.genre != "quartet" and name.composer != "Beethoven":
            name.title = re.sub(rf"(?i),? ?\bno\. {piece}\b", "", name.title).strip(" ,")
            name.part = polished(re.sub(rf"^(?:no\. )?{piece}\b", "", name.part))
    name.title = polished(name.title.removeprefix(f"{name.composer}, ")) or name.title
    if name.composer == "Chopin" and name.genre in IN_SETS - {"lied", "character-piece"} and name.numbers:
        name.title, name.part = name.title if form(name.title) else name.genre.capitalize(), ""
    if name.title and (key := re.match(r"in [A-G]\S* m..or", name.part)):
        name.title, name.part = f"{name.title} {key[0]}", polished(name.part[key.end() :])
    if name.genre in IN_MOVEMENTS and name.title and name.part in nicknames:
        name.title, name.part = f'{name.title} "{name.part}"', ""
    if not name.edited and not name.numbers and not name.movement:
        if name.genre in IN_MOVEMENTS - {"sonatina", "fantasia"}:
            if found := re.fullmatch(r"(.*\w) ([IV]+|[iv]+)", name.title):
                name.title, name.movement = found[1], str(ROMAN.index(found[2].lower()) + 1)
            name.title = re.sub(r"(?<=Sonata) \d$", "", name.title)  # Its number or its movement's?
        name.title = re.sub(r"(?<!no\.)(?<![Bb]ook)(?<![Pp]art) (\d\d?)$", r" no. \1", name.title)
    if not name.edited:
        name.title = re.sub(rf"(?<=\w )(?i:{SMALL})(?= \w)(?! m..or)", lambda m: m[0].lower(), name.title)
        name.part = re.sub(rf"(?<=\w )(?i:{SMALL})(?= \w)(?! m..or)", lambda m: m[0].lower(), name.part)
    return name


def is_cryptic(row) -> bool:
    """Whether the title may be an abbreviation that is not in `ABBREVIATIONS`: one word, or all in lower case."""
    text = row.title.split(" [")[0].split(" / ")[0]
    cramped = (text.islower() and not re.search(r"op\d", text)) or not re.search(r" \d?\D", text)
    if row.collection not in FILE_NAMED or not cramped or re.fullmatch(rf"[A-Z][a-z]{{5,}}|.*-{row.composer}", text):
        return False
    text = without_composer(text, row.composer)
    return not any(pattern.match(text) for pattern, _ in ABBREVIATIONS.get(row.composer, []))


def reads(title: str, vocabulary: set[str]) -> bool:
    return all(word in vocabulary for word in words(title)) and any(len(word) > 3 for word in words(title))


def number_by_work(work: str, members: list[Name]) -> None:
    """Gives files the number in their work's id, unless one of them states a different one."""
    for name in members:
        for kind, (whole, piece) in coded(
            work.removeprefix("-".join(words(name.composer)) + "-"), name.composer
        ).items():
            numbered = [other for other in members if kind in other.numbers]
            stated = {other.numbers[kind] for other in numbered}
            agreed = all(number == whole and (not piece or part in ("", piece)) for number, part in stated)
            alike = not name.title or name.edited or any(name.genre == other.genre for other in numbered or [name])
            serial = piece and re.search(rf" no\. {piece}\b", name.title)
            if piece and numbered and name.title and not (serial or form(name.title) or name.composer == "Debussy"):
                alike = alike and any(stems(name.title) & stems(other.part or other.title) for other in numbered)
            if name.composer == "Scarlatti" and "l" in name.numbers:
                name.numbers[kind] = whole, piece
            elif agreed and alike and (kind not in name.numbers or serial or name.genre in ("sonata", "quartet")):
                name.numbers[kind] = whole, piece or name.numbers.get(kind, ("", ""))[1]
                if serial and name.genre not in IN_MOVEMENTS:
                    name.title = name.title.replace(serial[0], "")


def well_tempered(name: Name, title: str) -> bool:
    """Names a prelude or fugue of the Well-Tempered Clavier, whose files say which in a dozen ways."""
    number = name.numbers.get("bwv", ("", ""))[0]
    if name.composer != "Bach" or not number.isdigit() or not 846 <= int(number) <= 893:
        return False
    book, place = divmod(int(number) - 846, 24)
    both = re.search(r"(?i)prelude (?:&|and) fug", title) or name.genre not in ("prelude", "fugue")
    form = "Prelude and Fugue" if both else name.genre.capitalize()
    key = {7: "D-sharp" if book or form == "Fugue" else "E-flat", 17: "G-sharp"}.get(place, TONICS[place // 2])
    mode = "minor" if place % 2 else "major"
    name.title = f"Well-Tempered Clavier {'I' * (book + 1)}, {form} no. {place + 1} in {key} {mode}"
    name.numbers, name.movement, name.part = {"bwv": (number, "")}, "", ""
    return True


def known(name: Name) -> bool:
    """Names a work of `TITLES`, unless the file's own title may be that of a movement."""
    for composer, kind, whole, piece in name.keys:
        if (composer, kind, whole) in known_titles():
            title, pieces = known_titles()[composer, kind, whole]
            if piece and int(piece) <= len(pieces):
                name.title, name.movement, name.part = title, "", pieces[int(piece) - 1]
                return True
            if stems(name.title) <= stems(title) or composer == "Chopin":
                serial = re.search(r" no\. (\d+)$", name.title)
                if serial and not piece and "no." not in title and name.genre in IN_SETS:
                    name.numbers[kind] = whole, serial[1]
                elif serial and "no." not in title:
                    title += serial[0]
                name.title = title
                return True
    return False


def form(title: str) -> str:
    """The form that a title names, if it says nothing more than a form, a serial number and a key."""
    found = FORM.fullmatch(title)
    return words(found[1])[0].replace("valse", "waltz") if found else ""


def best_title(name: Name, offers: dict[tuple[str, ...], list[Name]]) -> str:
    """The file's own title, or a fuller one of the same catalogue number."""
    others = [other for key in name.keys for other in offers.get(key, [])]
    if name.genre == "chorale-prelude" and name.title == "Chorale":
        return "Chorale prelude"
    if name.title and form(name.title) != "chorale":
        others = [other for other in others if other.edited and form(other.title) == form(name.title) != ""]
    elif name.title:
        others = [other for other in others if other.genre == "chorale" and not form(other.title)]
    elif not any(piece for _, piece in name.numbers.values()):
        # The title of a file that is neither a movement nor a whole form may be that of one number in a set.
        others = [other for other in others if other.movement or other.part or other.genre == name.genre]
        others = [other for other in others if other.genre in IN_MOVEMENTS or "no. " not in other.title]
    counts = Counter(other.title for other in others)
    ranked = [(o.edited, " in " in o.title, "no. " in o.title, counts[o.title], o.title) for o in others]
    return max(ranked)[-1] if ranked else name.title


def names(manifest: pd.DataFrame) -> list[str]:
    """A name for each row."""
    rows = list(manifest.reindex(columns=COLUMNS, fill_value="").itertuples())
    found, cryptic = [parsed(row) for row in rows], [is_cryptic(row) for row in rows]
    vocabulary = {word for row, short in zip(rows, cryptic, strict=True) if not short for word in words(row.title)}
    vocabulary |= {*words(TITLES), "no"}
    works = defaultdict(list)
    for row, name, short in zip(rows, found, cryptic, strict=True):
        if (short and not reads(name.title, vocabulary)) or not re.search(r"(?!III)[^\W\d]{3}|[a-z] [a-z]", name.title):
            name.title = ""
        works[row.work].append(name)
    for work, members in works.items():
        number_by_work(work, members)
    offers = defaultdict(list)
    for name in found:
        for key in name.keys * bool(name.title):
            offers[key].append(name)
    settled = [well_tempered(name, row.title) or known(name) for row, name in zip(rows, found, strict=True)]
    titles = [name.title if done else best_title(name, offers) for name, done in zip(found, settled, strict=True)]
    for name, title in zip(found, titles, strict=True):
        name.title = title
    return [rewritten(str(name), MISPRINTS) for name in found]
