// Saves the chart as CSV or PNG.
import { clipped } from './chart.js';
import { SIGNS, marksOf } from './events.js';
import { element, period, titleOf, zone } from './format.js';

const COLUMNS = ['posts', 'mean', 'low', 'high', 'forecast', 'observed', 'shifts', 'negative', 'neutral', 'positive', 'shed'];

const save = (view, extension, href) => Object.assign(element('a', ''), { href, download: `mood-${view.topic}.${extension}` }).click();

/** Every cell is a number, a time or a topic's name, none of which a spreadsheet takes for a formula. */
export function saveCsv({ view, mood }) {
  const rows = Object.entries(mood.series).flatMap(([topic, points]) => clipped(points, mood.step, view)
    .map((point) => [topic, new Date(point.from).toISOString(), (point.to - point.from) / 1000, ...COLUMNS.map((name) => Number(point[name].toFixed(4)))]));
  save(view, 'csv', `data:text/csv,${encodeURIComponent([['topic', 'startsAt', 'seconds', ...COLUMNS], ...rows].map((row) => `${row.join(',')}\r\n`).join(''))}`);
}

export function savePng(plot, chart) {
  const { view } = plot;
  const marks = [...marksOf(plot, chart)].sort(([, a], [, b]) => a - b)
    .map(([event, place]) => ({ place, sign: SIGNS[event.kind], words: `${titleOf(event.topic)}: ${event.summary}, ${period(event.start, event.end)}` }));
  save(view, 'png', chart.png(`Mood: ${titleOf(view.topic)}`, `Corpus ${view.corpus}, ${period(view.from, view.to)} (${zone})`, marks));
}
