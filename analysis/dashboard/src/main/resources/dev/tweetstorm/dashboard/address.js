// The user's choices. They are kept in the page's URL, so reload, Back and a new tab show the same view.

/** The list of posts has these choices twice. An open event has its own, so closing it brings the others back. */
const OF_LIST = { sort: '', words: '', term: '', page: '0' };
const OF_EVENT = { eventSort: '', eventWords: '', eventTerm: '', eventPage: '0' };

/** With `from` and `to` the view is fixed. Otherwise it follows the newest posts for `minutes`, where 0 is all of them and nothing is a length that suits the corpus. */
const DEFAULTS = { corpus: '', topic: 'all', minutes: '', from: '', to: '', event: '', compare: '', rank: 'mood', side: 'negative', ...OF_LIST, ...OF_EVENT };

/** When a user changes the choice on the left, those on the right lose their meaning. */
const DEPENDENTS = {
  corpus: ['topic', 'minutes', 'from', 'to', 'compare', 'event', 'words', 'term', 'page', ...Object.keys(OF_EVENT)],
  topic: ['term', 'page'],
  side: ['term', 'page'],
  event: Object.keys(OF_EVENT),
  ...Object.fromEntries(['minutes', 'from', 'to', 'sort', 'words', 'term'].map((name) => [name, ['page']])),
  ...Object.fromEntries(['eventSort', 'eventWords', 'eventTerm'].map((name) => [name, ['eventPage']])),
};

export const chosen = () => ({ ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });

/** Applies a change. Only a user's change resets other choices, and adds to the history. */
export function choose(change, byUser = true) {
  const before = chosen();
  const reset = Object.keys(change).filter((name) => byUser && String(change[name]) !== before[name]).flatMap((name) => DEPENDENTS[name] ?? []);
  const entries = Object.entries({ ...before, ...Object.fromEntries(reset.map((name) => [name, DEFAULTS[name]])), ...change })
    .filter(([name, value]) => name in DEFAULTS && String(value) !== DEFAULTS[name]);
  const hash = `#${new URLSearchParams(entries)}`;
  if (hash !== location.hash) history[byUser ? 'pushState' : 'replaceState'](null, '', hash);
  dispatchEvent(new Event('popstate'));
}

const nameInList = (name, { event }) => (event ? `event${name[0].toUpperCase()}${name.slice(1)}` : name);

/** Returns the choices of the list that is shown. */
export const listIn = (choice) => Object.fromEntries(Object.keys(OF_LIST).map((name) => [name, choice[nameInList(name, choice)]]));

export const chooseInList = (name, value) => choose({ [nameInList(name, chosen())]: value });

/** Returns the topic, kind, start and end in an event's id, or null. */
export function eventIn(id) {
  const [topic, kind, ...times] = id.split('/');
  const [start, end] = times.map(Date.parse);
  return start < end && /^(mood-down|mood-up|volume-up|silence)$/.test(kind) ? { id, topic, kind, start, end } : null;
}
