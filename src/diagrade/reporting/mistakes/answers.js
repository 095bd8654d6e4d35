// What lies behind one answer: replies, votes, a path, and the views on which it went wrong.

const VERBS = { traverse: "Follow", resolve: "Take the branch", repair: "Adopt the doubtful edge" };

const heading = (text) => el("p.heading", {}, text);

function reply(number) {
  const text = data.texts[number];
  return el("pre.reply", { tabindex: 0 }, text.trim() ? text : el("i", {}, "empty"));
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
  return viewName(index, data.pictures[vote.picture]?.cell);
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
    const raw = data.texts[vote.reply];
    return el(
      `li.vote.${vote.right ? "right" : "wrong"}`,
      {},
      pictureOf(vote.picture, `${name}. Vote: ${vote.text || "unreadable"}`),
      el("span.view-name", {}, name),
      verdict(vote),
      raw !== undefined && raw.trim() !== vote.text && el("code.raw", {}, raw),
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

function remarks({ right, overlap: [hits, given, gold] = [], cutOff, refused }) {
  return [
    !right && hits && `${hits} of the gold answer's ${plural(gold, "item")}, in ${given} given.`,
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

/** A disclosure whose content is made when it is first opened. */
function disclosure(name, summary, content, open) {
  const details = el(`details.${name}`, {}, el("summary", {}, summary));
  const fill = () => details.children.length > 1 || details.append(el("div.inside", {}, content()));
  details.addEventListener("toggle", fill);
  if (open) fill();
  details.open = open;
  return details;
}

function wrongViews(answers, cleanIsRight) {
  const tiles = answers.map((answer, at) => {
    const name = viewName(answer.view, answer.cell);
    const caption = `${name}. Answer: ${answer.text || "unreadable"}`;
    const parts = [pictureOf(answer.picture, caption, answer.path), el("span.view-name", {}, name), verdict(answer)];
    if (!answer.poll && !answer.path && !answer.explanation) {
      const raw = (answer.replies ?? []).map((number) => data.texts[number]);
      const differing = raw.filter((text) => text.trim() !== answer.text);
      return el("li.vote.wrong", {}, parts, differing.map((text) => el("code.raw", {}, text)));
    }
    const more = disclosure("why", "How it came to this", () => workings(answer), cleanIsRight && !at);
    return el("li.wide", {}, el("div.vote.wrong", {}, parts), more);
  });
  return [heading(`Wrong on ${plural(answers.length, "view")}`), el("ul.votes.views", {}, tiles)];
}
