"use strict";

const POLL_MILLIS = 1000;
const POINTS = 120;
// Commits come in bursts, so a rate is taken over several polls.
const RATE_POINTS = 5;
// With more streams than this, each takes one line until it is opened.
const FEW_STREAMS = 6;
// After a longer pause between polls, as in a hidden tab, the daemon's history fills the charts again.
const PAUSE_MILLIS = 3000;
const NONE = "–";

const cards = new Map();
let latest = null;
let polledAt = -Infinity;
const byId = (id) => document.getElementById(id);
const count = (value) => (value == null ? NONE : Math.round(value).toLocaleString("en"));
const rate = (value) => (value != null && value > 0 && value < 10 ? value.toFixed(1) : count(value));

function duration(seconds) {
  if (seconds == null) return NONE;
  if (seconds < 1) return `${Math.round(Math.max(0, seconds) * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

const ago = (time, now) => (time ? `${duration((now - Date.parse(time)) / 1000)} ago` : NONE);

// Leaves unchanged text alone, so that it can be selected and copied.
function show(element, text, tone) {
  if (element.textContent !== text) element.textContent = text;
  if (tone) element.dataset.tone = tone;
}

function chart(figure, values, format) {
  const peak = Math.max(0, ...values.filter((value) => value != null));
  const steps = values.map((value, i) => {
    if (value == null) return "";
    const point = `${POINTS - values.length + i} ${(40 - (peak ? (38 * value) / peak : 0)).toFixed(1)}`;
    return values[i - 1] == null ? `M${point}h0` : `L${point}`;
  });
  figure.querySelector("path").setAttribute("d", steps.join(""));
  show(figure.querySelector("b"), format(values.at(-1)));
  show(figure.querySelector("small"), `last 2 min, peak ${format(peak)}`);
}

const isWaiting = (stream) => stream.state === "stuck" || stream.state === "retrying";

function addPoint(history, [now, stored, freshness, commit]) {
  const before = history.at(-Math.min(RATE_POINTS, history.length));
  const comparable = before && now > before.now && stored >= before.stored;
  const perSecond = comparable ? ((stored - before.stored) * 1000) / (now - before.now) : null;
  history.push({ now, stored, rate: perSecond, freshness, commit });
  history.splice(0, history.length - POINTS);
}

function findings(element, list) {
  const rows = (list ?? []).reduce((sum, finding) => sum + finding.rows, 0);
  show(element, list?.length ? `${list.length} (${count(rows)} rows)` : count(list?.length));
  element.classList.toggle("attention", (list ?? []).some((finding) => !finding.settled));
}

function showMirror(badge, line, mirror, now) {
  badge.hidden = line.hidden = !mirror;
  if (!mirror) return;
  show(badge, mirror.inStep ? "mirror in step" : "mirror out of step", mirror.inStep ? "flowing" : "behind");
  const whole = mirror.inStep && mirror.asOf;
  show(line, whole ? `The mirror equals the table of ${ago(mirror.asOf, now)}, in whole transactions.` : `The mirror is ${mirror.summary}.`);
}

function showStream({ element, history }, stream, open, now) {
  const part = (selector) => element.querySelector(selector);
  element.classList.toggle("folded", !open);
  part(".fold").setAttribute("aria-expanded", open);
  part(".fold").setAttribute("aria-label", `Details of ${stream.stream}`);
  show(part("h2"), stream.stream);
  show(part(".state"), stream.state, stream.state);
  showMirror(part(".mirror-state"), part(".mirror"), stream.mirror, now);
  const brief = [...losses(stream), `${rate(history.at(-1).rate)} rows/s`, `freshness ${duration(stream.freshnessSeconds)}`];
  show(part(".brief"), brief.join(" · "));
  part(".brief").classList.toggle("attention", losses(stream).length > 0);
  if (!open) return;

  show(part(".location"), stream.location ?? "");
  chart(part(".rate"), history.map((point) => point.rate), rate);
  chart(part(".freshness"), history.map((point) => point.freshness), duration);
  chart(part(".commit"), history.map((point) => point.commit), duration);
  show(part(".rows"), count(stream.rows));
  show(part(".newest"), ago(stream.newestRow, now));
  const backlog = stream.backlogRows ? `${count(stream.backlogRows)} rows, ${duration(stream.backlogSeconds)}` : "";
  show(part(".backlog"), backlog || count(stream.backlogRows));
  part(".backlog").parentElement.hidden = stream.backlogRows == null;
  show(part(".files"), count(stream.liveFiles));
  show(part(".version"), count(stream.version));
  show(part(".repeats"), count(stream.repeatsDropped));
  findings(part(".gaps"), stream.gaps);
  findings(part(".rewinds"), stream.rewinds);
  show(part(".dead"), count(stream.deadLetters));
  part(".dead").classList.toggle("attention", stream.deadLetters > 0);

  const error = stream.lastError;
  const current = isWaiting(stream);
  part(".error").hidden = !error && !current;
  if (error && (stream.failing || !current)) {
    const prefix = current ? "" : `Recovered. Last error, at ${error.at}: `;
    show(part(".error"), prefix + error.message, current ? stream.state : "past");
  } else if (current) {
    show(part(".error"), "A commit has had no answer from the store.", stream.state);
  }
}

function losses({ gaps, rewinds, deadLetters }) {
  return [
    gaps?.length > 0 && "gaps",
    rewinds?.some((rewind) => !rewind.settled) && "rewinds",
    deadLetters > 0 && "dead letters",
  ].filter(Boolean);
}

function urgency(stream) {
  if (stream.state === "stuck") return 2;
  const troubled = ["retrying", "behind"].includes(stream.state) || stream.mirror?.inStep === false;
  return troubled || losses(stream).length ? 1 : 0;
}

function newCard() {
  const card = { element: byId("stream").content.firstElementChild.cloneNode(true), history: [], open: null };
  card.element.querySelector(".fold").addEventListener("click", () => {
    card.open = card.element.classList.contains("folded");
    showStreams();
  });
  return card;
}

// Takes in a new status. `past` is the daemon's history, if the charts must start again from it.
function record(status, past) {
  const now = Date.parse(status.time);
  const names = new Set(status.streams.map((stream) => stream.stream));
  for (const [name, card] of cards) {
    if (!names.has(name)) {
      card.element.remove();
      cards.delete(name);
    }
  }
  for (const stream of status.streams) {
    if (!cards.has(stream.stream)) cards.set(stream.stream, newCard());
    const { history } = cards.get(stream.stream);
    if (past?.has(stream.stream)) {
      history.length = 0;
      past.get(stream.stream).forEach((point) => addPoint(history, point));
    }
    // While rows wait, the last commit's time would flatter the stream.
    addPoint(history, [now, stream.rowsStored, stream.freshnessSeconds, isWaiting(stream) ? null : stream.commitSeconds]);
  }
  latest = status;
}

// Among many streams, those that need attention come first.
function showStreams() {
  const all = latest.streams;
  const many = all.length > FEW_STREAMS;
  const wanted = many ? byId("filter").value.trim().toLowerCase() : "";
  const found = new Set(all.filter((stream) => stream.stream.includes(wanted)));
  const troubled = all.filter(urgency).length;
  byId("finder").hidden = !many;
  show(byId("tally"), `${found.size} of ${all.length} streams shown. Needing attention: ${troubled}.`);
  (many ? [...all].sort((a, b) => urgency(b) - urgency(a)) : all).forEach((stream, i) => {
    const card = cards.get(stream.stream);
    const there = byId("streams").children[i] ?? null;
    if (there !== card.element) byId("streams").insertBefore(card.element, there);
    card.element.hidden = !found.has(stream);
    showStream(card, stream, card.open ?? found.size <= FEW_STREAMS, Date.parse(latest.time));
  });
}

// A cut always waits a moment for its rows, so only a longer wait is explained.
function cutTrouble({ volt, cut, nextCut }) {
  const late = nextCut?.overdueSeconds > 5;
  const held = Object.entries(late ? nextCut.heldBy : {}).map(([name, why]) => `Held back by ${name}: ${why}.`);
  return [
    cut?.missingRows > 0 && `${count(cut.missingRows)} rows are missing.`,
    cut?.rolledBackRows > 0 && `${count(cut.rolledBackRows)} rows were rolled back.`,
    ...held,
    volt?.error ?? (late && nextCut.problem),
  ].filter(Boolean);
}

function showCuts(status) {
  const { completeThrough: through, nextCut } = status;
  const now = Date.parse(status.time);
  const reach = through ? `Complete through ${through} (${ago(through, now)}).` : nextCut && "No cut yet.";
  const trouble = cutTrouble(status);
  const text = [reach, ...trouble].filter(Boolean).join(" ");
  show(byId("cuts"), text, trouble.length ? "behind" : "flowing");
  byId("cuts").hidden = !text;
}

function showDaemon(role, notice) {
  show(byId("role"), role, role);
  show(byId("notice"), notice);
  byId("notice").hidden = !notice;
  byId("streams").classList.toggle("stale", role === "unreachable");
  document.title = `Voltlake: ${role}`;
}

const get = async (path) => (await fetch(path, { signal: AbortSignal.timeout(5000) })).json();

async function refresh() {
  let status;
  let past;
  try {
    if (Date.now() - polledAt > PAUSE_MILLIS) past = new Map(Object.entries(await get("history")));
    status = await get("status");
    polledAt = Date.now();
  } catch {
    showDaemon("unreachable", "The daemon does not answer. These are the last figures that it gave.");
    return;
  }
  const empty = status.streams.length ? "" : "No stream has exported a row yet.";
  showDaemon(status.role, status.role === "standby" ? "This daemon waits for the writer's lease." : empty);
  const about = [`epoch ${status.epoch}`, status.environment, `${status.source} → ${status.lake}`];
  show(byId("about"), about.filter(Boolean).join(" · "));
  showCuts(status);
  record(status, past);
  showStreams();
}

function poll() {
  refresh().finally(() => setTimeout(poll, POLL_MILLIS));
}

byId("filter").addEventListener("input", showStreams);
poll();
