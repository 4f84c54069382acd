"""MEI in common notation and tablature, versions 2 to 5."""

import re
from fractions import Fraction

from stilo import limits
from stilo.errors import ReadError
from stilo.formats import instrument_names, mei_definitions, mei_header, mei_markup, mei_pitches, part_names
from stilo.formats.draft import Exact, ExactDraft
from stilo.formats.mei_definitions import Setting, TimeSignature
from stilo.formats.mei_layers import Layer, Staff, on
from stilo.formats.mei_marks import Marks, Measure
from stilo.formats.xml_files import Element
from stilo.piece import Piece

_MUSIC = ("note", "rest", "mRest", "multiRest", "mRpt", "mRpt2", "multiRpt")
_COMMON_TIME = (4, Fraction(4))


def read_tree(root: Element) -> Piece:
    """The works of a group, like the movements of one, follow one another."""
    if not (bodies := [body for body in root.iter("body") if next(body.iterancestors("meiHead"), None) is None]):
        raise ReadError("the MEI file has no <body> of music")
    reader = _Reader(ExactDraft(header=mei_header.header(root)))
    for body in bodies:
        if next(body.iter("measure"), None) is None:
            for element in body.iter("neume", "syllable", "mensur", "ligature", "proport"):
                raise ReadError(f"line {element.sourceline}: <{element.tag}>: mensural and neume notation are not read")
        mei_markup.settle(body)
        for division in body.iter("mdiv"):
            # A movement has a score, or else parts that all start together.
            start, scores = reader.draft.length, _within(division, "score")
            for number, music in enumerate(scores or _within(division, "part")):
                reader.read(music, reader.draft.length if scores else start, "" if scores else f"{number}:")
        if not reader.draft.length and (stray := next(body.iter("note"), None)) is not None:
            raise ReadError(f"line {stray.sourceline}: a note is in no staff of a score or part")
    return reader.finish()


def _within(division: Element, tag: str) -> list[Element]:
    return [found for found in division.iter(tag) if next(found.iterancestors("mdiv")) is division]


def _label(element: Element) -> str:
    label = element.find("label")
    return " ".join((element.get("label") or ("" if label is None else " ".join(map(str, label.itertext())))).split())


class _Reader:
    def __init__(self, draft: ExactDraft) -> None:
        self.draft = draft
        self.now: Exact = 0
        self.prefix = ""
        self.meters: list[TimeSignature] = []
        """The next bar's comes first."""
        self.common_meter: TimeSignature | None = None
        """That of the staves which have none of their own."""
        self.opening = Setting()
        self.staves: dict[str, Staff] = {}
        """Those of the present movement, by number."""
        self.known: dict[tuple[str, str], Staff] = {}
        """Those of all movements, by number and label."""
        self.layers: dict[tuple[str, str], Layer] = {}
        self.layer_definitions: dict[tuple[str, str], Element] = {}
        self.claims: list[instrument_names.Claim] = []

    def read(self, music: Element, start: Exact, prefix: str) -> None:
        """A movement starts afresh: no key or transposition carries over from the one before."""
        self.now, self.prefix, self.opening = start, prefix, Setting()
        self.staves, self.layers, self.layer_definitions = {}, {}, {}
        self.marks = Marks(music)
        self._walk(music)
        self.marks.apply(self.staves, self.draft)

    def _walk(self, parent: Element) -> None:
        if parent.find("staff") is not None:  # Music without barlines has its staves straight in a section.
            self._measure(parent)
            return
        ended = None
        for child in parent:
            if child.tag in ("scoreDef", "staffDef"):
                self._define(child)
            elif child.tag == "measure":
                self._measure(child)
            else:
                if child.tag == "ending" and (ended == self.now or re.match(r"[2-9]", child.get("n", ""))):
                    self.draft.later_endings.append(self.now)
                self._walk(child)
                ended = self.now if child.tag == "ending" else ended

    def _staff(self, number: str, definition: Element | None = None) -> Staff:
        """A staff goes on from an earlier movement, unless its label says that another instrument has its number."""
        if number not in self.staves:
            key, name = self.prefix + number, "" if definition is None else _label(definition)
            earlier = [staff for (on_key, label), staff in self.known.items() if on_key == key and name in (label, "")]
            if not earlier:
                limits.check(len(self.known) + 1, limits.PARTS, "staves")
                earlier = [self.known.setdefault((key, name), Staff(self._part(name, definition), self.opening))]
            self.staves[number], earlier[-1].meter = earlier[-1], self.common_meter
            self.staves[number].set(self.opening, self.now)
        return self.staves[number]

    def _part(self, name: str, definition: Element | None) -> int:
        """The unnamed staves under one brace are one instrument's."""
        group = None if definition is None else definition.getparent()
        symbols = () if group is None else (group.get("symbol"), *(s.get("symbol") for s in group.iterfind("grpSym")))
        if group is not None and "brace" in symbols and not name:
            if group.find("staffDef") is not definition and self.claims:
                self.claims[-1] = self.claims[-1]._replace(staves=self.claims[-1].staves + 1)
                return len(self.claims) - 1
            name = _label(group)
        elif group is not None and name and not part_names.instruments(name) and part_names.instruments(_label(group)):
            name = f"{_label(group)} {name}"
        playback: tuple[str, ...] = ()
        for sound in (s for holder in (group, definition) if holder is not None for s in holder.iterfind("instrDef")):
            number = sound.get("midi.instrnum", "")
            playback = part_names.instruments(sound.get("midi.instrname", "").replace("_", " "))
            playback = playback or instrument_names.from_program(int(number[:3]) if number.isdecimal() else 0)
        self.claims.append(instrument_names.Claim(name, playback=playback))
        return len(self.claims) - 1

    def _define(self, element: Element, number: str = "1") -> None:
        for definition in element.iter("scoreDef", "staffDef"):
            stated = mei_definitions.meters(definition)
            self.meters = stated or self.meters
            if tempo := mei_definitions.tempo(definition):
                self.draft.tempos[self.now] = tempo
            if key := mei_definitions.key_of(definition):
                self.draft.key_signatures.setdefault(self.now, key[0])
            if definition.tag == "scoreDef":
                self.common_meter = stated[0] if stated else self.common_meter
                self.opening, staves = self.opening.changed(definition), list(self.staves.values())
            else:
                staves = [self._staff(number := definition.get("n", number), definition)]
                self.layer_definitions |= {(number, own.get("n", "1")): own for own in definition.iterfind("layerDef")}
            for staff in staves:
                staff.set(staff.setting.changed(definition), self.now)
                staff.meter = stated[0] if stated else staff.meter

    def _measure(self, measure: Element) -> None:
        staves = [(staff.get("n", str(position)), staff) for position, staff in enumerate(measure.iter("staff"), 1)]
        for number, holder in (("1", measure), *staves):
            for definition in holder.iterchildren("scoreDef", "staffDef"):
                self._define(definition, number)
        for layer in measure.iter("layer"):
            self.meters = mei_definitions.meters(layer) or self.meters
        if self.meters:
            self.draft.meters[self.now] = self.meters[0]
        meter = self.meters[0] if self.meters else _COMMON_TIME
        beat = ExactDraft.ticks(4 / meter[1])
        nominal = Measure(measure, self.now, beat, beat * meter[0])
        tuplets = list(self.marks.tuplets(nominal))
        for mark in measure.iter("cpMark"):
            if any(on(mark, "staff", number) and next(staff.iter(*_MUSIC), None) is None for number, staff in staves):
                raise ReadError(f"line {mark.sourceline}: <cpMark> stands for notes that are not written out")
        ends: dict[Layer, Exact] = {}
        for number, staff in staves:
            layers = list(staff.iter("layer"))
            for order, layer in enumerate(layers, 1):
                key = number, layer.get("n", str(order))
                if key not in self.layers:
                    self.layers[key] = Layer(self._staff(number), key, self.marks.times)
                own = self.layer_definitions.get(key)
                ends[self.layers[key]] = self.layers[key].read(
                    layer, self.now, meter, own, tuplets, alone=len(layers) == 1
                )
        end = self._lined_up(ends)
        end = end if end > self.now else self.now + nominal.full * bool(self.meters)
        barlines = {barline for layer in ends for barline in layer.barlines}
        if (count := max((layer.repeated_bars for layer in ends), default=0)) > 1 and _stands_for_all(measure):
            limits.check(count, limits.BARS, "bars")
            barlines, end = {self.now + bar * nominal.full for bar in range(1, count)}, self.now + count * nominal.full
        self._lay_bars(measure, sorted(barline for barline in barlines if self.now < barline < end))
        self.marks.measures.append(nominal._replace(length=end - self.now))
        self.now, self.meters = end, self.meters[1:] + self.meters[:1]
        self.draft.length = max(self.draft.length, self.now)
        self.draft.check_time(self.now)

    def _lined_up(self, ends: dict[Layer, Exact]) -> Exact:
        """Where a measure ends. Staves that each fill a bar of another meter, as 9/8 against 3/4, meet there."""
        playing = {layer: end - self.now for layer, end in ends.items() if end > self.now}
        full = {layer: ExactDraft.ticks(4 * meter[0] / meter[1]) for layer in playing if (meter := layer.staff.meter)}
        longest = {layer.staff.meter: length for layer, length in sorted(playing.items(), key=lambda item: item[1])}
        if len(set(full.values())) > 1 and all(longest[layer.staff.meter] == full.get(layer) for layer in playing):
            shortest = min(full, key=full.__getitem__)
            for layer, length in full.items():
                layer.squeeze(Fraction(full[shortest]) / length)
            self.draft.meters[self.now] = shortest.staff.meter or _COMMON_TIME
            return self.now + full[shortest]
        return max(ends.values(), default=self.now)

    def _lay_bars(self, measure: Element, inner: list[Exact]) -> None:
        if measure.tag == "measure" or inner:
            written = re.match(r"\d{1,9}", measure.get("n", "")) if measure.tag == "measure" else None
            rests = next(measure.iter("multiRest", "mRpt2", "multiRpt"), None) is not None
            for bar, onset in enumerate([self.now, *inner] if rests or measure.tag != "measure" else [self.now]):
                self.draft.bars[onset] = int(written[0]) + bar if written else None

    def finish(self) -> Piece:
        for staff in self.known.values():
            mei_pitches.sound(staff, self.draft)
        sung = {part for _, part, _, _ in self.draft.syllables}
        claims = [claim._replace(sung=part in sung) for part, claim in enumerate(self.claims)]
        return self.draft.finish(instrument_names.resolve(claims))


def _stands_for_all(measure: Element) -> bool:
    """Whether the bars that a sign repeats have no measures of their own: no other music beside it, no blank after."""
    following = next(measure.itersiblings("measure"), None)
    alone = next(measure.iter("note", "rest", "mRest"), None) is None
    return alone and (following is None or next(following.iter(*_MUSIC), None) is not None)
