// The header, which says whether the figures are live and how far they reach, and what is wrong if anything is.
import { byId, element, fill, moment, write } from './format.js';
import { answers, faults } from './server.js';
import { SECOND } from './state.js';

const SILENT_MILLIS = 4 * SECOND;

let visibleSince = Date.now();
document.addEventListener('visibilitychange', () => { visibleSince = Date.now(); });

function reachOf({ reach, waitingSince }) {
  return [reach && `Figures up to ${moment(reach)}`, waitingSince && `posts stored since ${moment(waitingSince)} are not counted yet`].filter(Boolean).join('; ');
}

export function showStatus({ choice, catalog, corpus, mistake, span, progress }) {
  const silence = document.hidden ? 0 : Date.now() - Math.max(visibleSince, answers.catalog?.at ?? 0);
  // The verdict on a sentence shows its own refusal.
  const errors = Object.entries(faults).filter(([name]) => name !== 'try').map(([, error]) => error);
  const outage = errors.find((error) => !error.isRefusal)?.message ?? (silence > SILENT_MILLIS && 'The dashboard’s server does not answer');
  const wrong = mistake || errors.find((error) => error.isRefusal)?.message;
  const status = outage ? '✕ Disconnected' : !answers.catalog ? 'Connecting' : !corpus?.live ? '○ No run'
    : span?.isPinned ? '❚❚ Paused' : progress?.isBehind ? '◐ Catching up' : '● Live';
  write('status', status);
  byId('status').classList.toggle('live', status.endsWith('Live'));
  write('reach', progress ? reachOf(progress) : '');
  byId('trouble').hidden = !outage && !wrong;
  fill(byId('trouble'), [outage, wrong], () => (outage ? [`${outage}. What you see may be old. Trying again…`]
    : [`This address cannot be shown: ${wrong}. `, Object.assign(element('a', '', 'Start again'), { href: '#' })]));
  document.body.classList.toggle('stale', Boolean(outage));
  byId('now').hidden = !span?.isPinned;
  write('now', corpus?.live ? 'Back to now' : 'Back to the latest');

  const names = catalog.corpora.map((each) => each.corpus).sort();
  fill(byId('corpus'), [names, choice.corpus], () => names.map((value) => Object.assign(element('option', '', value), { value })));
  if (byId('corpus').value !== choice.corpus) byId('corpus').value = choice.corpus;
  byId('welcome').hidden = !answers.catalog || names.length > 0;
  byId('corpus-label').hidden = names.length === 0;
  byId('trends').hidden = !span;
}
