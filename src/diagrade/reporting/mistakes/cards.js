// A card: the picture on one side, and the question with every method's answer on the other.

const ERRORS = {
  error_unreadable: "unreadable",
  error_number: "wrong number",
  error_relation: "wrong relation",
  error_perturbed: "only when perturbed",
};

function badges(attempt) {
  const [clean, ...others] = attempt.answers;
  const leader = clean.poll?.tally[0];
  return [
    attempt.views > 0 &&
      el(`span.chip${others.length ? ".bad" : ""}`, {}, `${attempt.views - others.length}/${attempt.views} views right`),
    leader && el("span.chip", {}, `${leader.count}/${clean.poll.votes.length} agree`),
    clean.poll?.corrections?.length > 0 && el("span.chip", {}, "self-corrected"),
    (clean.source !== "model" || clean.path) && el("span.chip", { title: "The answer's source" }, clean.source),
  ];
}

function attemptOf(attempt, open) {
  const [clean, ...others] = attempt.answers;
  const summary = [
    el("span.who", {}, data.runs > 1 && el("span.run", {}, attempt.run), el("b", {}, attempt.method)),
    verdict(clean),
    el("span.chips", {}, badges(attempt)),
  ];
  const content = () => {
    // Where only views went wrong, the clean image's votes are beside the point.
    const aside = clean.right && others.length > 0 && (clean.poll || clean.path);
    const own = aside ? disclosure("why", "On the clean image", () => workings(clean), false) : workings(clean);
    const parts = [own, others.length > 0 && wrongViews(others, clean.right)].flat(Infinity).filter(Boolean);
    return parts.length ? parts : el("p.quiet", {}, "There was no reply: the model wasn't asked.");
  };
  return disclosure(attempt.error ? "attempt.mistaken" : "attempt", summary, content, open);
}

/** The picture, and a function that draws an attempt's path on it. */
function stageOf(card, foremost) {
  const hasPicture = Boolean(data.pictures[card.picture].size);
  const drawable = card.attempts.filter(({ answers }) => hasPicture && isDrawable(answers[0].path));
  const holder = el("div");
  const buttons = drawable.map((attempt) => {
    const click = ({ target }) => draw(target.getAttribute("aria-pressed") === "true" ? null : attempt);
    return el("button", { type: "button", click }, nameOf(attempt));
  });
  function draw(attempt) {
    const caption = attempt ? `${card.image}, with the path of ${nameOf(attempt)}` : card.image;
    holder.replaceChildren(pictureOf(card.picture, caption, attempt?.answers[0].path));
    buttons.forEach((button, at) => button.setAttribute("aria-pressed", drawable[at] === attempt));
  }
  draw(drawable.includes(foremost) ? foremost : drawable[0]);
  const paths = buttons.length > 0 && el("p.paths", {}, "Path of", buttons);
  return [el("div.stage", {}, holder, paths), (attempt) => drawable.includes(attempt) && draw(attempt)];
}

function choicesOf(card) {
  const items = card.choices.map((text) => el(text === card.gold ? "li.is-gold" : "li", {}, text));
  return items.length > 0 && el("ol.choices", { type: "A" }, items);
}

/** `foremost` is the mistake that the filters ask for, which starts open. */
function cardOf(card, foremost) {
  const [stage, draw] = stageOf(card, foremost);
  const attempts = card.attempts.map((attempt) => {
    const details = attemptOf(attempt, attempt === foremost);
    details.firstChild.addEventListener("click", () => details.open || draw(attempt));
    return details;
  });
  const facets = Object.entries(card.facets).map(([name, value]) =>
    el("span.chip", { title: name }, name === "level" ? `L${value}` : spaced(value)),
  );
  return el(
    "article.card",
    { "data-id": card.id },
    el("header", {}, el("code", {}, card.id), facets),
    el(
      "div.body",
      {},
      stage,
      el(
        "div",
        {},
        card.context && el("p.context.quiet", {}, card.context),
        el("h3.question", {}, card.question),
        choicesOf(card),
        el("p.gold", {}, el("span.who", {}, el("b", {}, "Gold")), el("bdi", {}, card.gold)),
        attempts,
      ),
    ),
  );
}
