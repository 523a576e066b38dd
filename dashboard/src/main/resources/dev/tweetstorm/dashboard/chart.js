// The mood with its band, over the volume by sentiment, on one time axis.
import { compact, length, moment, signed, whole } from './format.js';

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** A line is broken where this many steps have no post. */
const GAP_STEPS = 30;

function describe(point, step) {
  return [
    `${moment(point.time)}, ${length(step)}`,
    `Mood ${signed(point.mean)} (${signed(point.low)} to ${signed(point.high)})`,
    `Mean score ${signed(point.observed)}, forecast ${signed(point.forecast)}`,
    `${whole(point.positive)} positive, ${whole(point.neutral)} neutral, ${whole(point.negative)} negative`,
    point.shed > 0 && `${whole(point.shed)} posts of all topics were dropped`,
    point.shifts > 0 && '◆ A shift: well outside the forecast',
  ].filter(Boolean).join('\n');
}

function seriesOf({ points, step }) {
  const line = (valueOf) => points.flatMap((point, i) => {
    const value = [point.time, valueOf(point)];
    return i > 0 && point.time - points[i - 1].time > GAP_STEPS * step ? [[point.time - step, null], value] : [value];
  });
  const plain = { type: 'line', showSymbol: false, symbol: 'none', lineStyle: { width: 0 }, emphasis: { disabled: true } };
  const bars = (name) => ({
    name: name[0].toUpperCase() + name.slice(1), type: 'bar', stack: 'posts', xAxisIndex: 1, yAxisIndex: 1, barCategoryGap: '15%', barMaxWidth: 28, emphasis: { disabled: true },
    color: colour(name), data: points.map((point) => [point.time, point[name]]),
  });
  return [
    // The band is a polygon of its own, as stacked lines cannot cross zero.
    {
      name: '95% band', type: 'custom', color: colour('band'), clip: true, silent: true, encode: { x: 0, y: [1, 2] },
      data: points.map((point) => [point.time, point.low, point.high]),
      renderItem({ dataIndex }, api) {
        const [point, next] = [points[dataIndex], points[dataIndex + 1]];
        const to = next && next.time - point.time <= GAP_STEPS * step ? next : { ...point, time: point.time + step / 4 };
        const corners = [[point.time, point.low], [point.time, point.high], [to.time, to.high], [to.time, to.low]];
        const snapped = corners.map((corner) => api.coord(corner)).map(([x, y]) => [Math.round(x), y]);
        return { type: 'polygon', shape: { points: snapped }, style: { fill: colour('band') } };
      },
    },
    { name: 'Mean score', type: 'scatter', symbolSize: 3.5, color: colour('soft'), silent: true, itemStyle: { opacity: 0.55 }, data: points.map((point) => [point.time, point.observed]) },
    {
      ...plain, name: 'Mood', color: colour('line'), lineStyle: { width: 2 }, data: line((point) => point.mean),
      markLine: { silent: true, symbol: 'none', label: { show: false }, lineStyle: { color: colour('soft'), type: 'dashed', opacity: 0.6 }, data: [{ yAxis: 0 }] },
    },
    { name: 'Shift', type: 'scatter', symbol: 'diamond', symbolSize: 14, color: colour('shift'), z: 5, silent: true, itemStyle: { opacity: 1 }, data: points.filter((point) => point.shifts > 0).map((point) => [point.time, point.observed]) },
    ...['negative', 'neutral', 'positive'].map(bars),
  ];
}

export class Chart {
  /** `moved` is given the times that are shown, after each zoom or drag. */
  constructor(holder, moved) {
    this.chart = echarts.init(holder);
    this.chart.on('datazoom', () => {
      const { startValue, endValue } = this.chart.getOption().dataZoom[0];
      moved(startValue, endValue);
    });
    new ResizeObserver(() => this.chart.resize()).observe(holder);
  }

  draw(mood, { from, to }) {
    const text = { color: colour('soft'), fontFamily: 'system-ui, sans-serif' };
    const narrow = this.chart.getWidth() < 600;
    const time = (gridIndex) => ({
      type: 'time', gridIndex, min: from - (to - from), max: to + (to - from), splitNumber: narrow ? 3 : 8, axisTick: { show: false },
      axisLine: { onZero: false, lineStyle: { color: colour('rule') } }, axisLabel: { ...text, show: gridIndex === 1, hideOverlap: true },
    });
    const values = (gridIndex, formatter, more) => ({ gridIndex, axisLabel: { ...text, formatter }, splitLine: { lineStyle: { color: colour('rule') } }, nameTextStyle: { ...text, align: 'left' }, ...more });
    const visible = mood.points.filter((point) => point.time >= from && point.time < to);
    const edge = (pick, round, start) => round(5 * visible.reduce((most, point) => pick(most, point.low, point.high, point.observed), start)) / 5;
    this.chart.setOption({
      animation: false,
      backgroundColor: colour('card'),
      legend: { top: 0, left: 0, itemWidth: 14, itemHeight: 9, itemGap: narrow ? 8 : 16, textStyle: text, selectedMode: false, data: [{ name: 'Mood', icon: 'path://M0 0h14v2H0z' }, '95% band', 'Mean score', 'Shift', 'Positive', 'Neutral', 'Negative'] },
      grid: [{ left: 48, right: 8, top: narrow ? 54 : 36, bottom: '36%' }, { left: 48, right: 8, top: '74%', bottom: 24 }],
      xAxis: [time(0), time(1)],
      yAxis: [
        values(0, signed, { min: edge(Math.min, Math.floor, -0.05), max: edge(Math.max, Math.ceil, 0.05) }),
        values(1, compact, { name: `Posts per ${length(mood.step)}`, nameGap: 10, splitNumber: 2, minInterval: 1 }),
      ],
      axisPointer: { link: [{ xAxisIndex: 'all' }] },
      // It is drawn on the canvas, so it needs no inline style and parses no markup.
      tooltip: {
        trigger: 'axis', renderMode: 'richText', confine: true, backgroundColor: colour('card'), borderColor: colour('rule'), textStyle: { ...text, color: colour('ink'), fontSize: 12, lineHeight: 18 },
        formatter: ([{ value }]) => mood.points.filter((point) => point.time === value[0]).map((point) => describe(point, mood.step)).join(''),
      },
      dataZoom: [{ type: 'inside', xAxisIndex: [0, 1], startValue: from, endValue: to, filterMode: 'none' }],
      series: seriesOf(mood),
    });
  }

  png() {
    return this.chart.getDataURL({ pixelRatio: 2 });
  }
}
