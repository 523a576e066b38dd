// What is chosen, the controls that choose it, and the asking of the server.
import { Chart } from './chart.js';
import { byId, element, fill, length } from './format.js';
import { showHealth, showPosts, showReading, showTopics, showVerdict } from './panels.js';

const POLL_MILLIS = 800;
const LEAST_INTERVALS = 3;
const MOST_ROWS_TO_OPEN = 50_000;
const CSV_COLUMNS = ['posts', 'mean', 'low', 'high', 'forecast', 'observed', 'shifts', 'negative', 'neutral', 'positive', 'shed'];

/** Either `minutes` is set, and the view follows the newest posts, or `span` is. Zero minutes are all of them. */
const chosen = { corpus: null, topic: 'all', minutes: null, span: null };
let catalog = { corpora: [] };
let shown = null;
let dragging = null;

const keyOf = ({ corpus, seconds }) => `${seconds} ${corpus}`;
const corpus = () => catalog.corpora.find((each) => keyOf(each) === chosen.corpus);

function currentView() {
  const { seconds, earliest, latest, live } = corpus() ?? {};
  if (!seconds) return null;
  const interval = 1000 * seconds;
  const floor = (time) => Math.floor(time / interval) * interval;
  // A live run may be reading an archive, whose newest post is not near the present.
  const end = floor(live && catalog.now - latest < Math.max(6e5, 3 * interval) ? catalog.now + 2 * POLL_MILLIS : latest) + interval;
  const { from, to } = chosen.span ?? { from: chosen.minutes ? end - 6e4 * chosen.minutes : earliest, to: end };
  const last = -floor(-to);
  return { corpus: corpus().corpus, seconds, topic: chosen.topic, from: Math.min(floor(from), last - LEAST_INTERVALS * interval), to: last };
}

async function ask(path, options) {
  const response = await fetch(`api/${path}`, { ...options, signal: AbortSignal.timeout(25_000) })
    .catch(() => Promise.reject(new Error('The dashboard’s server does not answer')));
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const troubles = new Map();

function showStatus() {
  const [trouble] = troubles.values();
  const status = trouble ? '✕ Disconnected' : corpus()?.live ? '● Live' : '○ No run';
  fill(byId('status'), status, () => [status]);
  byId('status').classList.toggle('live', status.endsWith('Live'));
  byId('trouble').hidden = !trouble;
  fill(byId('trouble'), trouble, () => [`${trouble}. What you see may be old. Trying again…`]);
  document.body.classList.toggle('stale', Boolean(trouble));
}

/** Runs a task again and again while the page is visible. The result runs it at once; an overtaken run is told so. */
function poll(task, period) {
  let timer;
  let runs = 0;
  async function run() {
    clearTimeout(timer);
    const mine = ++runs;
    const started = Date.now();
    try {
      if (!document.hidden || mine === 1) await task(() => mine === runs);
      troubles.delete(task);
    } catch (error) {
      troubles.set(task, error.message);
    }
    showStatus();
    if (mine === runs) timer = setTimeout(run, Math.max(100, period - (Date.now() - started)));
  }
  run();
  return run;
}

const chart = new Chart(byId('chart'), (from, to) => {
  clearTimeout(dragging);
  dragging = setTimeout(() => choose({ minutes: null, span: { from, to } }), 250);
});

const localTime = (millis) => new Date(millis - 6e4 * new Date(millis).getTimezoneOffset()).toISOString().slice(0, 19);

const loadMood = poll(async (isNewest) => {
  const view = currentView();
  const mood = view && await ask(`mood?${new URLSearchParams(view)}`);
  if (!mood || !isNewest() || dragging) return;
  const points = mood.points.filter((point) => point.time + mood.step > view.from && point.time < view.to);
  if (JSON.stringify([view, mood]) !== shown?.key) chart.draw(mood, view);
  shown = { view, mood, points, key: JSON.stringify([view, mood]) };
  showTopics(corpus().topics, mood.topics, view, (topic) => choose({ topic }));
  showReading(view.topic, points, (time) => choose({ minutes: null, span: { from: time - 6 * mood.step, to: time + 7 * mood.step } }));
  for (const end of ['from', 'to']) {
    if (document.activeElement !== byId(end)) byId(end).value = localTime(view[end]);
  }
}, POLL_MILLIS);

const loadPosts = poll(async (isNewest) => {
  const view = !byId('hold').checked && currentView();
  const lists = view && await ask(`posts?${new URLSearchParams(view)}`);
  if (lists && isNewest()) showPosts(lists);
}, 1.5 * POLL_MILLIS);

const loadHealth = poll(async () => showHealth(await ask('health'), corpus()?.corpus), 1.5 * POLL_MILLIS);

function choose(change) {
  Object.assign(chosen, change);
  dragging = null;
  byId('hold').checked = false;
  for (const button of byId('ranges').children) button.ariaPressed = Number(button.dataset.minutes) === chosen.minutes;
  loadMood();
  loadPosts();
}

/** A run opens on its latest intervals, and a corpus at rest on all of them, unless that would take long. */
function openCorpus(key) {
  chosen.corpus = key;
  const { seconds, live, rows } = corpus();
  const minutes = [15, 60, 360, 1440, 10080].find((each) => each >= seconds) ?? 0;
  byId('corpus').value = key;
  choose({ topic: 'all', span: null, minutes: live ? minutes : rows > MOST_ROWS_TO_OPEN ? 1440 : 0 });
  loadHealth();
}

poll(async () => {
  catalog = await ask('catalog');
  const { corpora } = catalog;
  const options = corpora.map((each) => [keyOf(each), `${each.corpus}, by ${length(1000 * each.seconds)}`]).sort();
  fill(byId('corpus'), options, () => options.map(([value, text]) => Object.assign(element('option', '', text), { value, selected: value === chosen.corpus })));
  byId('welcome').hidden = corpora.length > 0;
  byId('trends').hidden = byId('corpus-label').hidden = corpora.length === 0;
  if (corpora.length > 0 && !corpus()) openCorpus(keyOf(corpora[0]));
}, 2 * POLL_MILLIS);

function move(shift, scale) {
  const { from, to } = currentView();
  const middle = (from + to) / 2 + shift * (to - from);
  const half = Math.min(3e12, (scale * (to - from)) / 2);
  choose({ minutes: null, span: { from: middle - half, to: middle + half } });
}

function save(extension, href) {
  Object.assign(element('a', ''), { href, download: `mood-${chosen.topic}.${extension}` }).click();
}

/** Every cell is a number, a time or a topic's name, none of which a spreadsheet takes for a formula. */
function csv() {
  const { view, mood, points } = shown;
  const rows = points.map((point) => [view.topic, new Date(point.time).toISOString(), mood.step / 1000, ...CSV_COLUMNS.map((name) => Number(point[name].toFixed(4)))]);
  return [['topic', 'startsAt', 'seconds', ...CSV_COLUMNS], ...rows].map((row) => `${row.join(',')}\r\n`).join('');
}

byId('corpus').onchange = ({ target }) => openCorpus(target.value);
for (const button of byId('ranges').children) button.onclick = () => choose({ minutes: Number(button.dataset.minutes), span: null });
byId('earlier').onclick = () => move(-0.5, 1);
byId('later').onclick = () => move(0.5, 1);
byId('zoom-in').onclick = () => move(0, 0.5);
byId('zoom-out').onclick = () => move(0, 2);
byId('png').onclick = () => save('png', chart.png());
byId('csv').onclick = () => shown && save('csv', `data:text/csv,${encodeURIComponent(csv())}`);
byId('from').onchange = byId('to').onchange = () => {
  const [from, to] = ['from', 'to'].map((end) => Date.parse(byId(end).value));
  if (from < to) choose({ minutes: null, span: { from, to } });
};
byId('sentence').oninput = async ({ target }) => {
  const body = target.value;
  const answer = body.trim() && await ask('try', { method: 'POST', body }).catch(() => null);
  if (body === target.value) showVerdict(answer);
};
matchMedia('(prefers-color-scheme: dark)').onchange = () => shown && chart.draw(shown.mood, shown.view);
