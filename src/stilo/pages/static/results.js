"use strict";
// What the report and the served page share: going between views, the table, and playing a piece.

const overview = document.getElementById("overview");
const detail = document.getElementById("piece");
const STEPS_PER_SECOND = 50; // The unit of a roll's path, as in geometry.py.

// The report unpacks its pieces; the served page puts its own functions here.
const source = {
  async html(number) {
    const packed = JSON.parse(document.getElementById("packed").textContent)[number];
    if (!packed) return "";
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  },
  shown() {},
};

async function route() {
  if (!overview.children.length) return;
  stop();
  const number = location.hash.match(/^#piece-(\d+)$/)?.[1];
  const html = number ? await source.html(Number(number)) : "";
  detail.innerHTML = html;
  overview.hidden = Boolean(html);
  document.getElementById("back").hidden = !html;
  if (html) source.shown(Number(number));
}

addEventListener("hashchange", async (event) => {
  await route();
  // Coming back, the keyboard carries on from the piece that was open.
  const left = new URL(event.oldURL).hash.match(/^#piece-\d+$/)?.[0];
  (overview.hidden ? detail.querySelector("h2") : overview.querySelector(`td a[href="${left}"]`))?.focus();
});

overview.addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  const rows = [...overview.querySelectorAll("[data-pieces] tbody tr")];
  for (const row of rows) row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  overview.querySelector("[data-shown]").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
});

overview.addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  if (!heading) return;
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = heading.closest("table").tBodies[0];
  const text = (row) => row.cells[heading.cellIndex]?.textContent ?? "";
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  body.append(...[...body.rows].sort((one, other) => sign * compare(text(one), text(other))));
});

let playing = null;

function stop() {
  if (!playing) return;
  playing.audio.close();
  clearInterval(playing.timer);
  playing.button.textContent = "Play";
  playing = null;
}

function notesOf(path) {
  let end = 0;
  let key = 0;
  return [...path.getAttribute("d").matchAll(/m(-?\d+) (-?\d+)h(\d+)/g)].map(([, gap, leap, length]) => {
    const onset = end + Number(gap);
    end = onset + Number(length);
    key += Number(leap);
    return { onset: onset / STEPS_PER_SECOND, end: end / STEPS_PER_SECOND, key };
  });
}

function sound(audio, output, note, origin) {
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: 440 * 2 ** ((note.key - 69) / 12) });
  const loudness = new GainNode(audio, { gain: 0 });
  loudness.gain.setTargetAtTime(0.12, origin + note.onset, 0.004);
  loudness.gain.setTargetAtTime(0.03, origin + note.onset + 0.02, 0.5);
  loudness.gain.setTargetAtTime(0, origin + note.end, 0.04);
  tone.connect(loudness).connect(output);
  tone.start(origin + note.onset);
  tone.stop(origin + note.end + 0.3);
}

function play(roll, button) {
  const scale = Number(roll.firstElementChild.dataset.scale);
  const from = Number(roll.dataset.at ?? 0);
  const notes = notesOf(roll.querySelector(".notes")).filter((note) => note.onset >= from);
  const last = notes.reduce((latest, note) => Math.max(latest, note.end), 0);
  const audio = new AudioContext();
  const output = new DynamicsCompressorNode(audio);
  output.connect(audio.destination);
  const origin = audio.currentTime + 0.1 - from;
  let next = 0;
  const timer = setInterval(() => {
    const now = Math.max(audio.currentTime - origin, from);
    // Far enough ahead to outlast the slow timers of a tab in the background.
    while (next < notes.length && notes[next].onset < now + 1.5) sound(audio, output, notes[next++], origin);
    if (now > last + 0.3) stop();
    moveCursor(roll, playing ? now : 0);
    if (now * scale > roll.scrollLeft + 0.9 * roll.clientWidth || now * scale < roll.scrollLeft) roll.scrollLeft = now * scale - 30;
  }, 30);
  button.textContent = "Pause";
  playing = { audio, timer, button };
}

function moveCursor(roll, seconds) {
  roll.dataset.at = seconds;
  roll.querySelector(".cursor").setAttribute("transform", `translate(${seconds * roll.firstElementChild.dataset.scale})`);
}

detail.addEventListener("click", (event) => {
  const roll = detail.querySelector(".roll");
  const button = detail.querySelector("[data-play]");
  const seeking = Boolean(event.target.closest(".roll svg"));
  if (!seeking && event.target !== button) return;
  const wasPlaying = Boolean(playing);
  stop();
  if (seeking) moveCursor(roll, (event.clientX - roll.firstElementChild.getBoundingClientRect().left) / roll.firstElementChild.dataset.scale);
  if (seeking === wasPlaying) play(roll, button);
});

route();
