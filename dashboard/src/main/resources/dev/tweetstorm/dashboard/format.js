// How numbers and times are written, and the one way in which elements are made: with text, never with markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const shown = new WeakMap();

/** Replaces the children only if the data has changed, so that focus and selected text last. */
export function fill(parent, data, children) {
  const key = JSON.stringify(data);
  if (shown.get(parent) !== key) {
    shown.set(parent, key);
    parent.replaceChildren(...children());
  }
}

export const whole = (number) => Math.round(number).toLocaleString();

export const compact = (number) => number.toLocaleString(undefined, { notation: 'compact' });

export const percent = (share) => share.toLocaleString(undefined, { style: 'percent', maximumFractionDigits: 1 });

export function signed(score) {
  const size = Math.abs(score).toFixed(2);
  return (size === '0.00' ? '' : score < 0 ? '−' : '+') + size;
}

export const tone = (score) => (score >= 0.005 ? 'positive' : score <= -0.005 ? 'negative' : 'neutral');

export function moment(millis) {
  const date = new Date(millis);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: today ? undefined : 'medium', timeStyle: 'medium', hourCycle: 'h23' });
}

export function length(millis) {
  const [size, unit] = [[864e5, 'd'], [36e5, 'h'], [6e4, 'min'], [1e3, 's']].find(([each]) => millis % each === 0);
  return `${millis / size} ${unit}`;
}

export const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
