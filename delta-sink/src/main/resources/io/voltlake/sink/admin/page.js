"use strict";

const POLL_MILLIS = 1000;
const POINTS = 120;
// Commits come in bursts, so a rate is taken over several polls.
const RATE_POINTS = 5;
const NONE = "–";

const cards = new Map();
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

function sample(history, stream, now) {
  const before = history.at(-Math.min(RATE_POINTS, history.length));
  const comparable = before && now > before.now && stream.rowsStored >= before.stored;
  const waiting = stream.state === "stuck" || stream.state === "retrying";
  history.push({
    now,
    stored: stream.rowsStored,
    rate: comparable ? ((stream.rowsStored - before.stored) * 1000) / (now - before.now) : null,
    freshness: stream.freshnessSeconds,
    // While rows wait, the last commit's time would flatter the stream.
    commit: waiting ? null : stream.commitSeconds,
  });
  history.splice(0, history.length - POINTS);
}

function findings(element, list) {
  const rows = (list ?? []).reduce((sum, finding) => sum + finding.rows, 0);
  show(element, list?.length ? `${list.length} (${count(rows)} rows)` : count(list?.length));
  element.classList.toggle("attention", (list ?? []).some((finding) => !finding.settled));
}

function showStream({ element, history }, stream, now) {
  const part = (selector) => element.querySelector(selector);
  sample(history, stream, now);
  show(part("h2"), stream.stream);
  show(part(".state"), stream.state, stream.state);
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
  const current = stream.state === "stuck" || stream.state === "retrying";
  part(".error").hidden = !error && !current;
  if (error && (stream.failing || !current)) {
    const prefix = current ? "" : `Recovered. Last error, at ${error.at}: `;
    show(part(".error"), prefix + error.message, current ? stream.state : "past");
  } else if (current) {
    show(part(".error"), "A commit has had no answer from the store.", stream.state);
  }
}

function showStreams(streams, now) {
  const names = new Set(streams.map((stream) => stream.stream));
  for (const [name, card] of cards) {
    if (!names.has(name)) {
      card.element.remove();
      cards.delete(name);
    }
  }
  streams.forEach((stream, i) => {
    if (!cards.has(stream.stream)) {
      const element = byId("stream").content.firstElementChild.cloneNode(true);
      byId("streams").insertBefore(element, byId("streams").children[i] ?? null);
      cards.set(stream.stream, { element, history: [] });
    }
    showStream(cards.get(stream.stream), stream, now);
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

async function refresh() {
  let status;
  try {
    status = await (await fetch("status", { signal: AbortSignal.timeout(5000) })).json();
  } catch {
    showDaemon("unreachable", "The daemon does not answer. These are the last figures that it gave.");
    return;
  }
  const empty = status.streams.length ? "" : "No stream has exported a row yet.";
  showDaemon(status.role, status.role === "standby" ? "This daemon waits for the writer's lease." : empty);
  const about = [`epoch ${status.epoch}`, status.environment, `${status.source} → ${status.lake}`];
  show(byId("about"), about.filter(Boolean).join(" · "));
  showCuts(status);
  showStreams(status.streams, Date.parse(status.time));
}

function poll() {
  refresh().finally(() => setTimeout(poll, POLL_MILLIS));
}

poll();
