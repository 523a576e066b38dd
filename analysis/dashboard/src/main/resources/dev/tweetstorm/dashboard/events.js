// The list of events, their marks on the chart, and the reasons.
import { choose, chooseInList } from './address.js';
import { byId, element, fill, percent, period, sync, titleOf, whole, write } from './format.js';
import { postItem } from './posts.js';
import { isSame } from './state.js';

export const SIGNS = { 'mood-down': '▼', 'mood-up': '▲', 'volume-up': '◆', silence: '○' };
const NAMES = { 'mood-down': 'Why did the mood fall?', 'mood-up': 'Why did the mood rise?', 'volume-up': 'Why so many posts?', silence: 'A silence:' };
const MOST_LISTED = 200;
const EXAMPLES = 4;
const MARK_WIDTH = 20;

export function openEvent({ id }) {
  choose({ event: id });
  byId('why-title').focus();
}

/** Renders a button for each event. Each keeps its element, and so the focus, while its event grows. */
function buttons(parent, events, open, update) {
  const keyOf = (event) => [...parent.children].find((button) => isSame(button.event, event))?.dataset.key ?? event.id;
  const keys = events.map(keyOf);
  const keyed = events.map((event, i) => [keys.indexOf(keys[i]) === i ? keys[i] : event.id, event]);
  sync(parent, keyed, ([key]) => key, () => element('button', ''), (button, [, event]) => {
    button.event = event;
    button.setAttribute('aria-pressed', isSame(event, open));
    button.onclick = () => openEvent(event);
    update(button, event);
  });
}

export function showEvents(found, { open, span, corpus }) {
  if (!found) return;
  const { events, notes } = found;
  write('no-events', events.length === 0 ? 'No event was found in this time.' : events.length > MOST_LISTED ? `The first ${MOST_LISTED} of ${whole(events.length)}.` : '');
  fill(byId('coverage'), notes, () => notes.map((note) => element('li', '', note)));
  // The server puts the most important first. While a run is going on, what is happening now matters more.
  const listed = events.toSorted((a, b) => (corpus.live ? b.ongoing - a.ongoing : 0)).slice(0, MOST_LISTED);
  buttons(byId('events'), listed, open, (button, event) => {
    const when = period(event.start, event.end) + (span.minutes !== 0 && (event.start < span.from || event.end > span.to) ? ', partly outside the time shown' : '');
    fill(button, [event.summary, when], () => [
      element('span', event.kind, SIGNS[event.kind]), element('b', '', titleOf(event.topic)), element('span', '', event.summary), element('small', '', when),
    ]);
  });
}

/** Returns the events that have a mark, each with its place. A mark stays at its time, so one that would cover a more important one is left out. */
export function marksOf({ events, open }, chart) {
  const place = ({ start, end }) => chart.placeOf((Math.max(start, chart.view.from) + Math.min(end, chart.view.to)) / 2);
  return events.toSorted((a, b) => isSame(b, open) - isSame(a, open))
    .reduce((marks, event) => ([...marks.values()].every((other) => Math.abs(other - place(event)) >= MARK_WIDTH) ? marks.set(event, place(event)) : marks), new Map());
}

export function showMarks(plot, chart) {
  const marks = marksOf(plot, chart);
  buttons(byId('marks'), plot.events.filter((event) => marks.has(event)), plot.open, (button, event) => {
    Object.assign(button, { className: event.kind, textContent: SIGNS[event.kind], title: `${titleOf(event.topic)}: ${event.summary}` });
    button.setAttribute('aria-label', `${button.title}, ${period(event.start, event.end)}`);
    Object.assign(button.style, { left: `${marks.get(event)}px`, top: `${chart.top}px` });
  });
}

export function showReasons(reasons, { open, choice, reason }) {
  write('why-title', open ? `${NAMES[open.kind]} ${titleOf(open.topic)}, ${period(open.start, open.end)}`
    : choice.side === 'positive' ? 'What do people praise?' : 'What do people complain of?');
  byId('sides').hidden = Boolean(open);
  byId('close-event').hidden = !open;
  if (!reasons) return;
  const { subject, baseline, posts, terms, notes } = reasons;
  const lead = posts === 0 ? 'There are no such posts in this time.'
    : terms.length === 0 ? `No words set these ${whole(posts)} ${subject} apart.`
      : `What sets ${whole(posts)} ${subject} apart from ${baseline}. Choose a term to read its posts.`;
  write('why-note', [open?.summary && `${open.summary}.`, lead, ...notes].filter(Boolean).join(' '));
  const most = Math.max(0.001, ...terms.map(({ rate }) => rate));
  sync(byId('terms'), terms, ({ term }) => term, ({ term }) => Object.assign(element('button', '', element('b', '', term), element('span', ''), element('small', '')), {
    onclick() {
      chooseInList('term', term);
      byId('posts-title').focus();
    },
  }), (button, { term, count, rate, usualRate }) => {
    const [, bar, figures] = button.children;
    bar.className = `bar ${open?.kind ?? choice.side}`;
    bar.style.width = `${Math.max(2, (100 * rate) / most)}%`;
    figures.textContent = `${percent(rate)}, others ${percent(usualRate)}`;
    button.title = `${whole(count)} posts`;
    button.setAttribute('aria-pressed', term === reason?.term);
  });
  const examples = [...new Map(terms.map((term) => term.examples[0]).filter(Boolean).map((post) => [post.text, post])).values()].slice(0, EXAMPLES);
  fill(byId('examples'), examples, () => examples.map(postItem));
}
