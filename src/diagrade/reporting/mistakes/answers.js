// What lies behind one answer: replies, votes, a path, and the views on which it went wrong.

const VERBS = { traverse: "Follow", resolve: "Take the branch", repair: "Adopt the doubtful edge" };

const heading = (text) => el("p.heading", {}, text);

function reply(number) {
  const text = data.texts[number];
  return el("pre.reply", { tabindex: 0 }, text.trim() ? text : el("i", {}, "empty"));
}

/** A tile's reply, unless it is just the answer. */
function rawReply(number, { text }) {
  const raw = data.texts[number];
  return raw !== undefined && raw.trim() !== text && el("code.raw", {}, raw);
}

function steps(path) {
  const light = (number) => (event) => spotlight(event.target.closest(".mk-body"), number);
  const items = path.steps.map(({ action, edges }, at) => {
    const hops = edges.map(([from, label, to]) => `${from} ${label ? `–[${label}]` : ""}→ ${to}`);
    const events = isDrawable(path) ? { mouseenter: light(at + 1), mouseleave: light() } : {};
    return el("li", events, el("span.quiet", {}, `${VERBS[action] ?? action} `), hops.join("; "));
  });
  return [
    heading(path.settled ? "Path" : "Steps of a search that didn't settle the question"),
    el("ol.steps", {}, items),
  ];
}

function voteName(vote, index, answer) {
  if (!index) return answer.view ? "As given" : "Clean";
  if (answer.poll.restored) return `${index}: repaired`;
  return viewName(index, vote.cell ?? data.pictures[vote.picture]?.cell);
}

function tally({ votes, tally: counts, voters = votes.length, tau }) {
  const bars = counts.map((entry) => {
    const bar = el(`span.bar.${entry.right ? "right" : "wrong"}`);
    bar.style.width = `${(100 * entry.count) / voters}%`;
    return el("li", {}, el("b", {}, `${entry.count}`), el("span.track", {}, bar), verdict(entry));
  });
  const needed = tau === undefined ? "" : `, τ = ${tau}`;
  return [heading(`Votes: ${votes.length} of ${voters} cast${needed}`), el("ul.tally", {}, bars)];
}

function poll(answer) {
  const votes = answer.poll.votes.map((vote, index) => {
    const name = voteName(vote, index, answer);
    return el(
      `li.vote.${vote.right ? "right" : "wrong"}`,
      {},
      pictureOf(vote.picture, `${name}. Vote: ${vote.text || "unreadable"}`),
      el("span.view-name", {}, name),
      verdict(vote),
      rawReply(vote.reply, vote),
    );
  });
  return [tally(answer.poll), el("ul.votes", {}, votes)];
}

function replies(answer) {
  const [numbers, corrections] = [answer.replies ?? [], answer.poll?.corrections];
  if (!corrections) {
    return numbers.length > 0 && [heading(numbers.length > 1 ? "Replies" : "Reply"), numbers.map(reply)];
  }
  return corrections.map((correction, at) => [
    el("p.heading", {}, `Self-correction${corrections.length > 1 ? ` ${at + 1}` : ""}: `, verdict(correction)),
    reply(numbers[at]),
  ]);
}

function remarks({ right, overlap: [hits, given, gold] = [], item = "item", cutOff, refused }) {
  return [
    !right && hits && `${hits} of the gold answer's ${plural(gold, item)}, in ${given} given.`,
    cutOff && `Cut off at the token limit: ${cutOff}.`,
    refused && `Refused: ${refused}.`,
  ].filter(Boolean).join(" ");
}

function workings(answer) {
  // A tally says all that the explanation of a vote does.
  const explained = answer.poll?.corrections && answer.poll.tally.length ? [] : answer.explanation;
  return [
    explained?.map((number) => el("p.explanation", {}, data.texts[number])),
    answer.path && steps(answer.path),
    answer.poll && poll(answer),
    replies(answer),
    remarks(answer) && el("p.quiet.remarks", {}, remarks(answer)),
  ];
}

/** A tile for each. Those with votes or a path behind them show these below, one at a time. */
function wrongViews(answers, cleanIsRight) {
  const panel = el("div.panel");
  const buttons = new Map();
  function show(answer) {
    const title = answer && heading(`On ${viewName(answer.view, answer.cell, "view ")}`);
    panel.replaceChildren(...(answer ? [el("div", {}, title, workings(answer))] : []));
    buttons.forEach((button, each) => button.setAttribute("aria-expanded", each === answer));
  }
  const tiles = answers.map((answer) => {
    const name = viewName(answer.view, answer.cell);
    const click = ({ target }) => show(target.getAttribute("aria-expanded") === "true" ? null : answer);
    if (answer.poll || answer.path || answer.explanation) {
      buttons.set(answer, el("button.how", { type: "button", click }, answer.poll ? "Votes" : "How"));
    }
    return el(
      "li.vote.wrong",
      {},
      pictureOf(answer.picture, `${name}. Answer: ${answer.text || "unreadable"}`, answer.path),
      el("span.view-name", {}, name),
      verdict(answer),
      buttons.get(answer) ?? answer.replies?.map((number) => rawReply(number, answer)),
    );
  });
  show(cleanIsRight && buttons.has(answers[0]) ? answers[0] : null);
  return [heading(`Wrong on ${plural(answers.length, "view")}`), el("ul.votes.views", {}, tiles), panel];
}
