// The filters, and the list of the cards that pass them.

const PAGE = 20;
const ofCard = (name) => (card) => [card.facets[name]];
// A card passes if one of its mistakes meets every filter, so run and method go together.
const FILTERS = [
  ["run", "Wrong in run", (card, mistake) => [mistake.run]],
  ["method", "Wrong by method", (card, mistake) => [mistake.method]],
  ["right", "But right by", (card) => card.attempts.filter(({ error }) => !error).map(nameOf)],
  ["error", "Kind of error", (card, mistake) => [ERRORS[mistake.error]]],
  ["source", "Answer's source", (card, mistake) => wrongAnswers(mistake).map(({ source }) => source)],
  ["level", "Level", ofCard("level")],
  ["category", "Category", ofCard("category")],
  ["language", "Language", ofCard("language")],
  ["domain", "Domain", ofCard("domain")],
  ["form", "Form", ofCard("form")],
  ["variant", "Variant", ofCard("variant")],
];

const wrongAnswers = (attempt) => attempt.answers.filter(({ right }) => !right);
const mistakesOf = (card) => card.attempts.filter(({ error }) => error);
const folded = (text) => text.normalize("NFKC").toLowerCase();

const searchable = new Map();
function textOf(card) {
  if (!searchable.has(card)) {
    const said = card.attempts.flatMap(({ answers }) => answers).flatMap((answer) => {
      const votes = answer.poll?.votes ?? [];
      const numbers = [answer.replies, answer.explanation, votes.map((vote) => vote.reply)].flat();
      const edges = answer.path?.steps.map((step) => step.edges);
      return [answer.text, edges, votes.map((vote) => vote.text), numbers.map((at) => data.texts[at])];
    });
    const own = [card.id, card.image, card.question, card.context, card.choices, card.gold];
    searchable.set(card, folded([own, said].flat(Infinity).join("\n")));
  }
  return searchable.get(card);
}

/** A menu for each filter that can tell some cards from others. */
const menus = FILTERS.flatMap(([name, label, valuesOf]) => {
  const lists = data.cards.flatMap((card) => mistakesOf(card).map((mistake) => valuesOf(card, mistake)));
  const values = [...new Set(lists.flat().filter(Boolean))];
  if (values.length < (name === "right" ? 1 : 2)) return [];
  values.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const options = values.map((value) => el("option", { value }));
  const select = el("select", { name }, el("option", { value: "" }, "Any"), options);
  return [{ select, options, valuesOf, label: el("label", {}, el("span", {}, label), select) }];
});
const search = el("input", { type: "search", name: "text", placeholder: "Question, answer, reply or id" });

/** The card's mistakes that meet the text and every menu but `except`. */
function passing(card, except) {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  if (!words.every((word) => textOf(card).includes(word))) return [];
  const set = menus.filter((menu) => menu !== except && menu.select.value);
  return mistakesOf(card).filter((mistake) =>
    set.every(({ select, valuesOf }) => valuesOf(card, mistake).includes(select.value)),
  );
}

/** Each option says how many cards choosing it would leave. */
function count(menu) {
  const valuesOf = (card) => passing(card, menu).flatMap((mistake) => menu.valuesOf(card, mistake));
  const sets = data.cards.map((card) => new Set(valuesOf(card)));
  for (const option of menu.options) {
    option.textContent = `${option.value} (${sets.filter((set) => set.has(option.value)).length})`;
  }
  menu.label.classList.toggle("mk-set", Boolean(menu.select.value));
}

const [form, list, more] = [".mk-filters", ".mk-cards", ".mk-more"].map((name) => root.querySelector(name));
let found = [];

function showMore() {
  const next = found.slice(list.children.length, list.children.length + PAGE);
  const cards = next.map(([card, mistakes]) => cardOf(card, mistakes[0]));
  list.append(...cards);
  const left = found.length - list.children.length;
  more.hidden = !left;
  more.textContent = left > PAGE ? `Show ${PAGE} more of ${left}` : `Show the last ${left}`;
  return cards;
}

function update() {
  found = data.cards.map((card) => [card, passing(card)]).filter(([, mistakes]) => mistakes.length);
  menus.forEach(count);
  root.querySelector(".mk-count").textContent = `${found.length} of ${plural(data.cards.length, "question")}`;
  list.replaceChildren();
  showMore();
}

form.append(...menus.map((menu) => menu.label), el("label.search", {}, el("span", {}, "Text"), search));
root.querySelector(".mk-clear").addEventListener("click", () => {
  form.reset();
  update();
});
form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
// The keyboard goes on from the first new card.
more.addEventListener("click", () => showMore()[0].querySelector("button, summary").focus({ preventScroll: true }));
update();
