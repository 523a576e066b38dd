// The tables of themes, and of any other annotation, by topic and by day.
import { byId, element, fill, percent, titleOf, whole } from './format.js';

function table(head, labels, rows) {
  const line = (tag, cells) => element('tr', '', ...cells.map((cell) => element(tag, '', cell)));
  return Object.assign(element('div', 'scroll', element('table', '',
    element('thead', '', line('th', [head, 'Posts', ...labels])),
    element('tbody', '', ...rows.map(({ name, posts, shares }) => line('td', [titleOf(name), whole(posts), ...shares.map(percent)]))))), { tabIndex: 0, hidden: rows.length === 0 });
}

export function showThemes(tables) {
  if (!tables) return;
  const filled = tables.filter(({ labels }) => labels.length > 0);
  byId('themes-card').hidden = filled.length === 0;
  fill(byId('themes-card'), filled, () => filled.flatMap(({ title, caption, labels, byTopic, byDay }) => [
    element('h2', '', title), element('p', 'soft', caption), table('Topic', labels, byTopic), table('Day', labels, byDay),
  ]));
}
