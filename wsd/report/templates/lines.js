// Tables of lines. A line opens to its whole window, its document and its rules.

// What a narrow screen keeps of each side: whole words, unless the script has no spaces.
const NEAR_BEFORE = [/(?<=^| ).{35,70}$/u, /.{0,70}$/u];
const NEAR_AFTER = [/^.{35,70}(?= |$)/u, /^.{0,70}/u];

function lineText({ before, word, after }) {
  const near = (text, [words, letters]) => (text.match(words) ?? text.match(letters))[0];
  const [left, right] = [near(before, NEAR_BEFORE), near(after, NEAR_AFTER)];
  const far = (text) => (text ? element("span.far", element("span", text)) : "");
  return element(
    "button.opener",
    element("span.before", element("span", far(before.slice(0, before.length - left.length)), left)),
    element("span.after", element("mark", word), right, far(after.slice(right.length))),
  );
}

function ruleOf(line) {
  return line.rule ?? "no rule matches";
}

function lineDetails(data, line) {
  const [id, character, shard] = line.place;
  const facts = { document: `${id}, at character ${number(character)}`, shard, because: ruleOf(line) };
  const text = element("p.window", line.before, element("mark", line.word), line.after);
  text.dir = "auto";
  const terms = Object.entries(facts).flatMap(([term, fact]) => [element("dt", term), element("dd", fact)]);
  const parts = [text, element("dl", ...terms)];
  if (line.matches.length) {
    const rows = line.matches.map(([rule, sense, weight, nextList]) => [
      element("td", rule),
      element("td", outcome(data, sense, nextList)),
      element("td.number", nextList ? "" : weight.toFixed(2)),
    ]);
    parts.push(table([element("th", "rule"), element("th", "speaks for"), element("th.number", "weight")], rows));
  }
  const notes = [
    line.unlisted && `And ${counted(line.unlisted, "weaker rule")}.`,
    data.usesDocument && "The document's other occurrences of the target count too.",
    [ruleOf(line), ...line.matches.map(([rule]) => rule)].some((rule) => rule.includes(EDGE)) &&
      `${EDGE} means no word: the text starts or ends there.`,
  ];
  const cell = element("td", ...parts, element("p.quiet", notes.filter(Boolean).join(" ")));
  cell.colSpan = 5;
  return element("tr.details", cell);
}

function lineRow(article, line) {
  const data = dataOf(article);
  const text = lineText(line);
  const row = element(
    "tr.line",
    element("td.context", text),
    element("td.sense", chip(senseNamed(data, line.sense))),
    element("td.confidence", line.confidence?.toFixed(2) ?? ""),
    element("td.rule", ruleOf(line)),
    element("td.choice", senseChooser(article, line)),
  );
  text.ariaExpanded = "false";
  row.onclick = ({ target }) => {
    if (target.closest(".choice")) return;
    const wasOpen = text.ariaExpanded === "true";
    if (wasOpen) row.nextSibling.remove();
    else row.after(lineDetails(data, line));
    text.ariaExpanded = String(!wasOpen);
  };
  return row;
}

function drawLines(place, article) {
  const rows = JSON.parse(place.dataset.numbers).map((at) => lineRow(article, dataOf(article).lines[at]));
  const later = rows.splice(Number(place.dataset.atFirst));
  const columns = { context: "line", sense: "sense", confidence: "confidence", rule: "rule", choice: "right sense" };
  const lines = table(Object.entries(columns).map(([kind, name]) => element(`th.${kind}`, name)), []);
  lines.tBodies[0].append(...rows);
  place.append(lines);
  if (!later.length) return;
  const more = element("button.more", `Show ${later.length} more`);
  more.onclick = () => {
    lines.tBodies[0].append(...later);
    more.remove();
    for (const chooser of lines.querySelectorAll("select")) showAnswer(chooser, article);
    later[0].querySelector("button").focus();
  };
  place.append(more);
}
