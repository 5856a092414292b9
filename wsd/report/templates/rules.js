// The table of rules. More rows are drawn as the reader scrolls, since there may be thousands.

const RULES_AT_ONCE = 200;
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

function listName(list) {
  return list === TOP ? "main" : list;
}

// Per heading: a rule's cell, and the order that a first click gives.
function ruleColumns(data) {
  const named = ({ sense, nextList }) => (nextList ? `→ ${nextList}` : data.senses[sense].name);
  const total = ({ seen }) => seen.reduce((sum, [, count]) => sum + count, 0);
  const seenWith = ({ seen, list }) =>
    seen.map(([at, count]) => `${number(count)} ${data.senses[at].name}`).join(", ") ||
    (list === PINNED ? "" : "from similar words");
  return {
    rule: { cell: (rule) => element("td", rule.text), key: (rule) => rule.text },
    sense: { cell: (rule) => element("td", outcome(data, rule.sense, rule.nextList)), key: named },
    weight: { cell: (rule) => element("td.number", rule.weight.toFixed(2)), key: (rule) => rule.weight, descends: true },
    "seen with": { cell: (rule) => element("td.quiet", seenWith(rule)), key: total, descends: true },
    list: { cell: (rule) => element("td", listName(rule.list)), key: (rule) => listName(rule.list) },
    rank: { cell: (rule) => element("td.number", number(rule.rank)), key: (rule) => rule.rank },
  };
}

function sortedBy(rules, { key }, descends) {
  const compare = (a, b) => (typeof a === "string" ? alphabetical(a, b) : a - b);
  const keyed = rules.map((rule) => [key(rule), rule]);
  return keyed.sort(([a], [b]) => (descends ? compare(b, a) : compare(a, b))).map(([, rule]) => rule);
}

function drawRules(section, article) {
  const data = dataOf(article);
  const rules = data.rules.map(([text, list, rank, sense, weight, seen, nextList]) => (
    { text, list, rank, sense, weight, seen, nextList }
  ));
  const [query, sense, list, scroll, body, status] = [
    "input", "[name=sense]", "[name=list]", ".scroll", "tbody", "[role=status]",
  ].map((selector) => section.querySelector(selector));
  const headings = [...section.querySelectorAll("th button")];
  const columns = ruleColumns(data);
  sense.append(...data.senses.map(({ name }, at) => new Option(name, at)));
  list?.append(...[...new Set(rules.map((rule) => rule.list))].map((name) => new Option(listName(name), name)));
  let search, listed;

  function drawMore() {
    const next = listed.slice(body.rows.length, body.rows.length + RULES_AT_ONCE);
    body.append(...next.map((rule) => element("tr", ...headings.map(({ value }) => columns[value].cell(rule)))));
  }

  function drawAnew() {
    const isSearching = query.value.trim() !== "";
    if (isSearching) search ??= ruleSearch(rules, article.dataset.language);
    const { found, isGuess } = isSearching ? search(query.value) : { found: rules };
    listed = found
      .filter((rule) => !sense.value || (rule.sense === Number(sense.value) && !rule.nextList))
      .filter((rule) => !list?.value || rule.list === list.value);
    const sorter = headings.find((heading) => heading.parentNode.ariaSort);
    if (sorter) listed = sortedBy(listed, columns[sorter.value], sorter.parentNode.ariaSort === "descending");
    status.textContent = `${number(listed.length)} found${isGuess ? ", by similar words" : ""}`;
    body.replaceChildren();
    drawMore();
    scroll.scrollTop = 0;
  }

  for (const heading of headings) {
    heading.onclick = () => {
      const before = heading.parentNode.ariaSort;
      const descends = before ? before === "ascending" : columns[heading.value].descends;
      for (const other of headings) other.parentNode.ariaSort = null;
      heading.parentNode.ariaSort = descends ? "descending" : "ascending";
      drawAnew();
    };
  }
  scroll.onscroll = () => scroll.scrollTop + 2 * scroll.clientHeight > scroll.scrollHeight && drawMore();
  section.oninput = drawAnew;
  drawAnew();
}
