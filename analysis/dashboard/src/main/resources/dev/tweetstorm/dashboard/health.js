// The pipeline's figures.
import { byId, element, fill, percent, sum, whole } from './format.js';

/** Formats a weighted mean, or returns a dash if the weights sum to zero. */
function weighted(items, weightOf, valueOf, write) {
  const weight = sum(items, weightOf);
  return weight > 0 ? write(sum(items, (item) => weightOf(item) * valueOf(item)) / weight) : '–';
}

const millis = (value) => `${whole(value)} ms`;

export function showHealth(health) {
  if (!health) {
    byId('classes').hidden = true;
    return fill(byId('health'), null, () => []);
  }
  const { workers, deadLetters, mostLetters } = health;
  const rate = (worker) => worker.tweetsPerSecond;
  const each = (name) => [...new Set(workers.map((worker) => worker[name]))].join(', ') || '–';
  const figures = {
    'Posts a second': workers.length ? whole(sum(workers, rate)) : 'Not running',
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
