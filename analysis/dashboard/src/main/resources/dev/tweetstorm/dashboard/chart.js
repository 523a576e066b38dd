// The chart: the mood with its band, above the volume by sentiment, on one time axis.
import { byId, compact, length, period, signed, titleOf, whole } from './format.js';

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** A line is broken where this many steps have no post. */
const GAP_STEPS = 30;
const [LEFT, RIGHT] = [48, 14];
const LEAST_DRAG = 8;
const DATES = { year: '{d} {MMM}\n{yyyy}', month: '{d} {MMM}\n{yyyy}', day: '{d} {MMM}\n{yyyy}', hour: '{HH}:{mm}', minute: '{HH}:{mm}', second: '{HH}:{mm}:{ss}', millisecond: '' };

/** Clips each point's step to the view. Its line is drawn at the middle of the clipped step, over its bar. */
export const clipped = (points, step, view) => points.map((point) => {
  const [from, to] = [Math.max(point.time, view.from), Math.min(point.time + step, view.to)];
  return { ...point, from, to, middle: (from + to) / 2 };
});

function describe(point, others) {
  return [
    period(point.from, point.to),
    `Smoothed mood ${signed(point.mean)} (${signed(point.low)} to ${signed(point.high)})`,
    `Mean score ${signed(point.observed)}`,
    `${whole(point.positive)} positive, ${whole(point.neutral)} neutral, ${whole(point.negative)} negative`,
    point.shed > 0 && `${whole(point.shed)} posts of all topics were dropped`,
    ...others.flatMap(([topic, points]) => points.filter(({ time }) => time === point.time).map(({ mean }) => `${titleOf(topic)}: ${signed(mean)}`)),
  ].filter(Boolean).join('\n');
}

function line(name, points, step, color) {
  const data = points.flatMap((point, i) => (i > 0 && point.time - points[i - 1].time > GAP_STEPS * step ? [[point.from, null]] : []).concat([[point.middle, point.mean]]));
  return { name, type: 'line', symbol: 'circle', showSymbol: points.length < 3, color, lineStyle: { width: 2 }, emphasis: { disabled: true }, data };
}

const shapes = (name, color, axis, points, renderItem) => ({
  name, type: 'custom', color, clip: true, silent: true, xAxisIndex: axis, yAxisIndex: axis, encode: { x: 0, y: 1 },
  data: points.map((point) => [point.middle, axis ? point.posts : point.mean]), renderItem: ({ dataIndex }, api) => renderItem(dataIndex, api),
});

/** The band is drawn as polygons, as stacked lines cannot cross zero. */
const band = (points, step) => shapes('95% band', colour('band'), 0, points, (i, api) => {
  const [point, next] = [points[i], points[i + 1]];
  const to = next && next.time - point.time <= GAP_STEPS * step ? next : point;
  const corners = [[point.middle, point.low], [point.middle, point.high], [to.middle, to.high], [to.middle, to.low]];
  return { type: 'polygon', shape: { points: corners.map((corner) => api.coord(corner)).map(([x, y]) => [Math.round(x), y]) }, style: { fill: colour('band') } };
});

const bars = (points, name, below) => shapes(name[0].toUpperCase() + name.slice(1), colour(name), 1, points, (i, api) => {
  const point = points[i];
  const [[x, y], [right, bottom]] = [api.coord([point.from, below(point) + point[name]]), api.coord([point.to, below(point)])];
  return { type: 'rect', shape: { x: x + 0.08 * (right - x), y, width: Math.max(1, 0.84 * (right - x)), height: bottom - y }, style: { fill: colour(name) } };
});

export class Chart {
  /** `ondrag` is given the share of the chart's width by which it was dragged, and `onchoose` the event whose band was clicked. The wheel and upward swipes are left to the page. */
  constructor(holder, resized) {
    this.chart = echarts.init(holder);
    new ResizeObserver(() => {
      this.chart.resize();
      resized();
    }).observe(holder);
    const eventAt = (clientX) => {
      const x = clientX - holder.getBoundingClientRect().left;
      return x >= LEFT && x <= LEFT + this.width() && this.events?.find(({ start, end }) => this.placeOf(start) <= x && x <= this.placeOf(end));
    };
    this.dragStart = null;
    holder.onpointerdown = ({ clientX, button }) => { this.dragStart = button === 0 ? clientX : null; };
    holder.onpointermove = ({ clientX }) => holder.classList.toggle('on-event', Boolean(eventAt(clientX)));
    addEventListener('pointermove', ({ clientX }) => this.dragStart !== null && this.slide(this.dragStart - clientX));
    for (const type of ['pointerup', 'pointercancel']) {
      addEventListener(type, ({ clientX }) => {
        if (this.dragStart === null) return;
        const pixels = type === 'pointerup' ? this.dragStart - clientX : 0;
        this.dragStart = null;
        this.slide(0);
        if (Math.abs(pixels) >= LEAST_DRAG) this.ondrag(pixels / this.width());
        else if (type === 'pointerup' && eventAt(clientX)) this.onchoose(eventAt(clientX));
      });
    }
  }

  width() {
    return this.chart.getWidth() - LEFT - RIGHT;
  }

  slide(pixels) {
    if (!this.view) return;
    const by = (pixels / this.width()) * (this.view.to - this.view.from);
    const axis = { min: this.view.from + by, max: this.view.to + by };
    this.chart.setOption({ xAxis: [axis, axis] });
    byId('marks').style.translate = `${-pixels}px`;
  }

  /** Returns how many pixels from the chart's left edge a time lies. */
  placeOf(time) {
    return LEFT + (this.width() * (time - this.view.from)) / (this.view.to - this.view.from);
  }

  /** `events` are shaded, and the one that is `open` more so. The `holes` in the collection are grey. */
  draw(plot, isDark) {
    const key = JSON.stringify([plot, isDark, this.width()]);
    if (key === this.drawn || this.dragStart !== null) return;
    this.drawn = key;
    const { mood: { series, step }, view, events, open, holes } = plot;
    const text = { color: colour('soft'), fontFamily: 'system-ui, sans-serif' };
    const narrow = this.chart.getWidth() < 600;
    const [[, points], ...others] = [view.topic, ...Object.keys(series).filter((topic) => topic !== view.topic)].map((topic) => [topic, clipped(series[topic], step, view)]);
    Object.assign(this, { view, events, top: narrow ? 96 : 54 });
    const time = (gridIndex) => ({
      type: 'time', gridIndex, min: view.from, max: view.to, splitNumber: narrow ? 3 : 8, axisTick: { show: false },
      axisLine: { onZero: false, lineStyle: { color: colour('rule') } }, axisLabel: { ...text, show: gridIndex === 1, hideOverlap: true, lineHeight: 15, padding: [0, 8], formatter: DATES },
      // An axis of hours may have no date among its labels.
      name: gridIndex === 1 && view.to - view.from < 2 * 864e5 ? period(view.from, view.to) : '', nameLocation: 'middle', nameGap: 26, nameTextStyle: text,
    });
    const values = (gridIndex, formatter, more) => ({ gridIndex, axisLabel: { ...text, formatter }, splitLine: { lineStyle: { color: colour('rule') } }, nameTextStyle: { ...text, align: 'left' }, ...more });
    const levels = [...points.flatMap((point) => [point.low, point.high, point.observed]), ...others.flatMap(([, own]) => own.map((point) => point.mean))];
    const tick = Math.max(0.05, ...levels) - Math.min(-0.05, ...levels) > 1.1 ? 0.5 : 0.2;
    const shade = (from, to, name, opacity) => [{ xAxis: Math.max(from, view.from), itemStyle: { color: colour(name), opacity } }, { xAxis: Math.min(to, view.to) }];
    const shades = [
      ...holes.filter(({ from, to }) => from < view.to && to > view.from).map(({ from, to }) => shade(from, to, 'neutral', 0.3)),
      ...events.map((event) => shade(event.start, event.end, 'event', event === open ? 0.16 : 0.06)),
    ];
    // These have no points, and only put the shades into the legend.
    const keys = [['Event', 'event', events], ['Not collected', 'neutral', holes]].filter(([, , some]) => some.length > 0)
      .map(([name, ink]) => ({ name, type: 'scatter', symbol: 'roundRect', color: colour(ink), itemStyle: { opacity: 0.3 }, data: [] }));
    const name = others.length ? titleOf(view.topic) : 'Smoothed mood';
    const dash = (each) => ({ name: each, icon: 'path://M0 0h14v2H0z' });
    this.chart.setOption({
      animation: false,
      backgroundColor: colour('card'),
      legend: { top: 0, left: 0, itemWidth: 14, itemHeight: 9, itemGap: narrow ? 8 : 16, textStyle: text, selectedMode: false, data: [dash(name), ...others.map(([topic]) => dash(titleOf(topic))), '95% band', 'Mean score', 'Positive', 'Neutral', 'Negative', ...keys.map((each) => each.name)] },
      grid: [{ left: LEFT, right: RIGHT, top: this.top, bottom: 140 }, { left: LEFT, right: RIGHT, height: 64, bottom: 44 }],
      xAxis: [time(0), time(1)],
      yAxis: [
        values(0, signed, { min: Math.max(-1, tick * Math.floor(Math.min(-0.05, ...levels) / tick)), max: Math.min(1, tick * Math.ceil(Math.max(0.05, ...levels) / tick)), interval: tick }),
        values(1, compact, { name: `Posts per ${length(step)}`, nameGap: 8, splitNumber: 2, minInterval: 1, min: 0 }),
      ],
      axisPointer: { link: [{ xAxisIndex: 'all' }] },
      // The tooltip is drawn on the canvas, so it needs no inline style and parses no markup.
      tooltip: {
        trigger: 'axis', renderMode: 'richText', confine: true, backgroundColor: colour('card'), borderColor: colour('rule'), textStyle: { ...text, color: colour('ink'), fontSize: 12, lineHeight: 18 },
        formatter: ([{ value }]) => points.filter((point) => point.middle === value[0]).map((point) => describe(point, others)).join(''),
      },
      series: [
        band(points, step),
        ...keys,
        { name: 'Mean score', type: 'scatter', symbolSize: 3.5, color: colour('soft'), silent: true, itemStyle: { opacity: 0.5 }, data: points.map((point) => [point.middle, point.observed]) },
        ...others.map(([topic, own], i) => line(titleOf(topic), own, step, colour(`other${i}`))),
        {
          ...line(name, points, step, colour('line')),
          markArea: { silent: true, data: shades },
          markLine: { silent: true, symbol: 'none', label: { show: false }, lineStyle: { color: colour('soft'), type: 'dashed', opacity: 0.6 }, data: [{ yAxis: 0 }] },
        },
        bars(points, 'negative', () => 0), bars(points, 'neutral', (point) => point.negative), bars(points, 'positive', (point) => point.negative + point.neutral),
      ],
    }, { replaceMerge: 'series' });
  }

  /** Returns the chart as a PNG data URL, with a title and a subtitle. Each of the `marks` is drawn at its place, and explained below the chart. */
  png(title, subtitle, marks) {
    const picture = this.chart.renderToCanvas({ pixelRatio: 2 });
    const canvas = Object.assign(document.createElement('canvas'), { width: picture.width + 60, height: picture.height + 160 + 36 * marks.length });
    const pen = canvas.getContext('2d');
    const say = (words, font, ink, x, y, textAlign = 'left') => Object.assign(pen, { font: `${font} system-ui, sans-serif`, fillStyle: colour(ink), textAlign }).fillText(words, x, y, picture.width);
    pen.fillStyle = colour('card');
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(picture, 30, 130);
    say(title, 'bold 34px', 'ink', 38, 56);
    say(subtitle, '26px', 'soft', 38, 100);
    marks.forEach(({ place, sign, words }, i) => {
      say(`${sign}${i + 1}`, 'bold 22px', 'event', 30 + 2 * place, 122 + 2 * this.top, 'center');
      say(`${sign}${i + 1}  ${words}`, '24px', 'ink', 38, picture.height + 166 + 36 * i);
    });
    return canvas.toDataURL();
  }
}
