// Keeps asking the server the page's current questions.

/** A question with `json` changes something. */
export async function ask(path, { params, body, json }, signal) {
  const sent = json ? { body: JSON.stringify(json), headers: { 'Content-Type': 'application/json' } } : body && { body };
  const response = await fetch(`api/${path}?${new URLSearchParams(params)}`, { signal, ...(sent && { method: 'POST', ...sent }) })
    .catch(() => Promise.reject(new Error('The dashboard’s server does not answer')));
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { isRefusal: response.status < 500 });
  return answer;
}

/** The latest answer to each question, by its name, with the question and when it came. */
export const answers = {};

/** The error of each question whose latest request has failed. */
export const faults = {};

/**
 * Returns a function that is given a question, or nothing, whenever the page changes. It asks at once if `isAbout` says
 * that the subject is new. Otherwise it asks again every `period` while the page is visible, and less often after a slow answer.
 */
export function follow(name, period, isAbout, answered) {
  let wanted;
  let asked;
  let timer;
  let request;
  async function run() {
    clearTimeout(timer);
    request?.abort();
    const [mine, question, started] = [new AbortController(), wanted, Date.now()];
    [request, asked] = [mine, question];
    if (!question) return;
    const result = await ask(name, question, AbortSignal.any([mine.signal, AbortSignal.timeout(90_000)])).catch((error) => error);
    if (request !== mine) return;
    const failed = result instanceof Error;
    if (failed) faults[name] = result;
    else delete faults[name];
    if (!failed) answers[name] = { question, answer: result, at: Date.now() };
    const again = () => (document.hidden ? (timer = setTimeout(again, 500)) : run());
    timer = setTimeout(again, failed ? 1000 : Math.max(period, name === 'catalog' ? 0 : 3 * (Date.now() - started)));
    answered();
  }
  return (question) => {
    wanted = question;
    if (question ? isAbout(asked, question) : !asked) return;
    delete faults[name];
    run();
  };
}
