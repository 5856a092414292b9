// Finding rules by their words.

const LONGEST_ENDING = 4;
const SHORTEST_STEM = 3;

function plain(text) {
  return text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").replace(/[’ʼ]/g, "'");
}

function wordsOf(text) {
  return plain(text).split(/[\s"“”]+/).filter(Boolean);
}

// The start of a longer word, or an unknown form: "studies" shares "stud" with "study".
function resembles(typed, word) {
  const stem = word.length > SHORTEST_STEM ? word.slice(0, -1) : word;
  const isForm = stem.length >= SHORTEST_STEM && typed.length - stem.length <= LONGEST_ENDING;
  return word.startsWith(typed) || (isForm && typed.length >= word.length && typed.startsWith(stem));
}

// Gives a function from what was typed to the rules that it finds.
function ruleSearch(rules, language) {
  const lemmas = new Map();
  for (const [form, lemma] of Object.entries(common.lemmas[language])) {
    lemmas.set(plain(form), [...(lemmas.get(plain(form)) ?? []), plain(lemma)]);
  }
  const readings = (word) => [word, ...(lemmas.get(word) ?? [])];
  const entries = rules.map((rule) => {
    const quoted = wordsOf(rule.text.match(/".*"/s)?.[0].replace('" and "', " ") ?? "").flatMap(readings);
    return { rule, quoted, all: [...quoted, ...wordsOf(rule.text)] };
  });
  const has = (words, typed) => readings(typed).some((one) => words.includes(one));
  // The first way that finds anything counts, so "earth" does not bury the rules about "ear".
  const ways = [
    ({ quoted }, typed) => has(quoted, typed),
    ({ all }, typed) => has(all, typed),
    ({ quoted, all }, typed) => has(all, typed) || quoted.some((word) => resembles(typed, word)),
  ];
  return (query) => {
    const words = wordsOf(query);
    for (const way of ways) {
      const found = entries.filter((entry) => words.every((typed) => way(entry, typed)));
      if (found.length) return { found: found.map(({ rule }) => rule), isGuess: way === ways.at(-1) };
    }
    return { found: [], isGuess: false };
  };
}
