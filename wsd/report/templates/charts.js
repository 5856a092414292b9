// The charts, each with a table of its data.

const SENSES_OVER_TIME = 6; // more lines would hide each other

// Plotly reads a few HTML tags in names, and the names come from the corpus.
function asText(name) {
  return name.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function plot(section, traces, layout, data) {
  const chart = section.querySelector(".chart");
  const usual = {
    margin: { t: 6, r: 6, b: 24, l: 44 },
    font: { family: "system-ui, sans-serif", size: 12 },
    legend: { orientation: "h", y: 1.02, yanchor: "bottom", traceorder: "normal" },
    hovermode: "x unified",
    dragmode: false,
  };
  Plotly.newPlot(chart, traces, { ...usual, ...layout }, { displayModeBar: false, responsive: true });
  section.querySelector(".scroll").replaceChildren(data);
}

function percent(share) {
  const digits = share > 0 && share < 0.1 || share > 0.99 && share < 1 ? 1 : 0;
  return (100 * share).toFixed(digits);
}

// A series per sense, with a point per group. A group without labels has null.
function seriesOf(data, { groups, series }) {
  return series.map(({ sense, cells }) => ({
    ...senseNamed(data, sense),
    points: cells.map((cell, at) => {
      if (!cell) return null;
      const [labels, low, high] = cell;
      const share = labels / groups[at][1];
      return { share, low, high, text: `${percent(share)}% (${percent(low)}–${percent(high)})` };
    }),
  }));
}

function shareTrace({ name, points }, x) {
  return {
    name: asText(name),
    x,
    y: points.map((point) => point?.share ?? null),
    customdata: points.map((point) => point?.text ?? ""),
    hovertemplate: "%{customdata}",
  };
}

function tracesOverTime(series, periods) {
  return series.flatMap((whole, at) => {
    const one = { ...whole, points: whole.points.slice(0, periods.length) };
    const both = { legendgroup: String(at), visible: at < SENSES_OVER_TIME || "legendonly" };
    const line = { ...shareTrace(one, periods), mode: "lines+markers", line: { color: one.colour } };
    // Bars and not an area, so that a period between two empty ones has its interval too.
    const band = {
      type: "bar",
      x: periods,
      base: one.points.map((point) => point?.low ?? null),
      y: one.points.map((point) => point && point.high - point.low),
      marker: { color: one.colour, opacity: 0.16, line: { width: 0 } },
      hoverinfo: "skip",
      showlegend: false,
    };
    return [{ ...band, ...both }, { ...line, ...both, marker: { size: 5 } }];
  });
}

function sharesCaption({ periods, groups }, series) {
  const undated = groups.slice(periods).reduce((sum, [, labels]) => sum + labels, 0);
  return [
    periods ? "The bands are 95% intervals." : "The table has 95% intervals.",
    "They count documents, since the labels of one tend to agree.",
    "They cover sampling only, not the model's errors.",
    periods && series.length > SENSES_OVER_TIME && `The ${SENSES_OVER_TIME} largest senses are drawn at first.`,
    periods && undated && `The chart leaves out ${counted(undated, "label")} without a usable date.`,
  ].filter(Boolean).join(" ");
}

function sharesTable(title, groups, series) {
  const counts = (kind, ...texts) => texts.map((text) => element(kind, text));
  return table(
    [element("th", title), ...counts("th.number", "labels", "documents", ...series.map(chip))],
    groups.map(([value, labels, documents], at) => [
      element("td", value),
      ...counts("td.number", number(labels), number(documents)),
      ...counts("td.number", ...series.map(({ points }) => points[at]?.text ?? "–")),
    ]),
  );
}

function plotShares(section, data) {
  const column = section.querySelector("select");
  const shares = data.shares[column.selectedIndex];
  const series = seriesOf(data, shares);
  const values = shares.groups.map(([value]) => asText(value));
  const x = shares.periods ? values.slice(0, shares.periods) : values;
  const bar = (one) => ({ ...shareTrace(one, x), type: "bar", marker: { color: one.colour } });
  const xaxis = { type: "category", categoryarray: x, range: [-0.5, x.length - 0.5], automargin: true };
  const layout = shares.periods
    ? { barmode: "overlay", bargap: 0, xaxis: { ...xaxis, nticks: 5 } }
    : { barmode: "stack", xaxis: { ...xaxis, tickvals: x, ticktext: shares.groups.map(shortName) } };
  const yaxis = { tickformat: ".0%", range: [-0.02, 1.02] };
  const traces = shares.periods ? tracesOverTime(series, x) : series.map(bar);
  plot(section, traces, { ...layout, yaxis }, sharesTable(column.value, shares.groups, series));
  section.querySelector(".caption").textContent = sharesCaption(shares, series);
  column.onchange = () => plotShares(section, data);
}

// A long name on the axis would leave no room for the bars.
function shortName([value]) {
  const letters = [...value];
  return asText(letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : value);
}

function plotHistory(section, { senses, history }) {
  const steps = history.map((_, at) => (at ? String(at) : "seeds"));
  const traces = senses.map(({ name, colour }, at) => ({
    name: asText(name),
    x: steps,
    y: history.map((counts) => counts[at]),
    mode: "lines+markers",
    line: { color: colour },
  }));
  const data = table(
    [element("th", "iteration"), ...senses.map((sense) => element("th.number", chip(sense)))],
    history.map((counts, at) => [
      element("td", steps[at]),
      ...counts.map((count) => element("td.number", number(count))),
    ]),
  );
  plot(section, traces, { xaxis: { type: "category" }, yaxis: { rangemode: "tozero" } }, data);
}
