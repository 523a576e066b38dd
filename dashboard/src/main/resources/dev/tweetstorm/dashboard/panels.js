// All that is drawn outside the chart.
import { byId, compact, element, fill, moment, percent, signed, sum, tone, whole } from './format.js';

const SVG = 'http://www.w3.org/2000/svg';
const MOST_SHIFTS = 5;

export const titleOf = (topic) => (topic === 'all' ? 'All posts' : topic);

function sparkline(points, { from, to }) {
  const means = points.map((point) => point.mean);
  const middle = (Math.max(...means) + Math.min(...means)) / 2;
  const height = Math.max(0.2, Math.max(...means) - Math.min(...means));
  const svg = document.createElementNS(SVG, 'svg');
  const line = svg.appendChild(document.createElementNS(SVG, 'polyline'));
  Object.entries({ viewBox: '0 -0.55 1 1.1', preserveAspectRatio: 'none', 'aria-hidden': true }).forEach((each) => svg.setAttribute(...each));
  line.setAttribute('points', points.map((point) => `${(point.time - from) / (to - from)},${(middle - point.mean) / height}`).join(' '));
  return svg;
}

export function showTopics(topics, rows, view, choose) {
  fill(byId('topics'), topics, () => topics.map((topic) => Object.assign(element('button', ''), { value: topic, onclick: () => choose(topic) })));
  for (const button of byId('topics').children) {
    const points = rows.filter((row) => row.topic === button.value);
    const posts = sum(points, (point) => point.posts);
    const mean = sum(points, (point) => point.mean * point.posts) / posts;
    button.ariaPressed = button.value === view.topic;
    fill(button, points, () => [
      element('b', '', titleOf(button.value)),
      element('strong', tone(mean), posts ? signed(mean) : '–'),
      element('small', '', posts ? `mean of ${compact(posts)}` : 'no posts'),
      sparkline(points, view),
    ]);
  }
}

export function showReading(topic, points, look) {
  const last = points.at(-1);
  byId('mood-title').textContent = `Mood: ${titleOf(topic)}`;
  byId('level').textContent = last ? signed(last.mean) : '–';
  byId('level').className = tone(last?.mean);
  byId('band').textContent = last ? `95% between ${signed(last.low)} and ${signed(last.high)}, at ${moment(last.time)}` : '';
  byId('no-points').hidden = Boolean(last);
  const shifts = points.filter((point) => point.shifts > 0).map((point) => ({ time: point.time, up: point.observed > point.forecast }));
  fill(byId('shifts'), shifts, () => [
    shifts.length === 0 ? 'No shifts' : shifts.length > MOST_SHIFTS ? `Last ${MOST_SHIFTS} of ${shifts.length} shifts` : 'Shifts',
    ...shifts.slice(-MOST_SHIFTS).map(({ time, up }) => Object.assign(element('button', '', `${up ? '▲ Up' : '▼ Down'} ${moment(time)}`), { onclick: () => look(time) })),
  ]);
}

const verdictOf = ({ sentiment, score }) => element('b', sentiment, sentiment === 'unknown' ? 'cannot judge' : `${signed(score)} ${sentiment}`);

export function showPosts(lists) {
  for (const [name, posts] of Object.entries(lists)) {
    fill(byId(name), posts, () => (posts.length === 0 ? [element('li', 'nothing', 'None in this time')] : posts.map((post) => element(
      'li', '',
      element('p', '', post.text),
      element('small', '', verdictOf(post), element('bdi', '', post.author ?? ''), element('time', '', moment(post.time))),
    ))));
  }
}

export function showVerdict(answer) {
  byId('verdict').replaceChildren(...(answer ? [verdictOf(answer), element('small', '', `by ${answer.model}`)] : []));
}

/** A mean in which each counts by its tweets, or a dash if there were none. */
function weighted(items, weightOf, valueOf, write) {
  const weight = sum(items, weightOf);
  return weight > 0 ? write(sum(items, (item) => weightOf(item) * valueOf(item)) / weight) : '–';
}

const millis = (value) => `${whole(value)} ms`;

export function showHealth({ workers: all, deadLetters, mostLetters }, corpus) {
  const workers = all.filter((worker) => corpus === undefined || worker.corpus === corpus);
  const rate = (worker) => worker.tweetsPerSecond;
  const each = (name) => [...new Set(workers.map((worker) => worker[name]))].join(', ') || '–';
  const figures = {
    'Tweets a second': workers.length ? whole(sum(workers, rate)) : 'Not running',
    Latency: weighted(workers, rate, (worker) => worker.latencyMillis, millis),
    'Window fill': weighted(workers, rate, (worker) => worker.windowFill, percent),
    Engine: each('engine'),
    Model: each('model'),
    'Dead letters': whole(deadLetters) + (deadLetters === mostLetters ? '+' : ''),
  };
  fill(byId('health'), figures, () => Object.entries(figures).map(([name, value]) => element('div', '', element('dt', '', name), element('dd', '', value))));

  const classes = workers.flatMap((worker) => worker.classes);
  const rows = [...new Set(classes.map(({ name }) => name))].map((name) => {
    const own = classes.filter((one) => one.name === name);
    const tweets = sum(own, (one) => one.tweets);
    const delay = weighted(own, (one) => one.tweets - one.shed, (one) => one.delayMillis, millis);
    return [name, whole(tweets), delay, millis(own[0].targetMillis), tweets ? percent(sum(own, (one) => one.shed) / tweets) : '–'];
  });
  byId('classes').hidden = rows.length === 0;
  fill(byId('classes').tBodies[0], rows, () => rows.map((row) => element('tr', '', ...row.map((cell) => element('td', '', cell)))));
}
