// RD-MCTS's path, as an SVG that lies over its picture.

const isDrawable = (path) => Boolean(path?.boxes);

/** Where the line from a box's centre toward a point leaves the box. */
function exit([left, top, width, height], [x, y]) {
  const [cx, cy] = [left + width / 2, top + height / 2];
  const share = Math.min(width / 2 / Math.abs(x - cx), height / 2 / Math.abs(y - cy), 1) || 0;
  return [cx + (x - cx) * share, cy + (y - cy) * share];
}

/** A curve that bows to one side, clear of the diagram's own line and of a hop back. */
function bow(from, to, unit) {
  if (from === to) {
    const [x, y] = [from[0] + from[2], from[1] + from[3] / 2];
    return [[x, y - unit], [x + 6 * unit, y], [x, y + unit]];
  }
  const [a, b] = [from, to].map(([left, top, width, height]) => [left + width / 2, top + height / 2]);
  const [start, end] = [exit(from, b), exit(to, a)];
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]) || 1;
  const aside = [(a[1] - b[1]) / length, (b[0] - a[0]) / length];
  const control = [0, 1].map((at) => (start[at] + end[at]) / 2 + aside[at] * 3.4 * unit);
  return [start, control, end];
}

function arrow([start, control, end], numbers, doubtful, unit) {
  const angle = (Math.atan2(end[1] - control[1], end[0] - control[0]) * 180) / Math.PI;
  const [x, y] = [0, 1].map((at) => (start[at] + 2 * control[at] + end[at]) / 4);
  const label = numbers.join(",");
  const width = unit * (1.4 + 0.62 * label.length);
  const steps = { "data-steps": numbers.join(" ") };
  const line = svg(
    "g",
    { class: `mk-hop${doubtful ? " mk-doubtful" : ""}`, ...steps },
    svg("path", { class: "mk-line", d: `M${start}Q${control} ${end}` }),
    svg("path", { d: "M0,0L-1,.45L-1,-.45Z", transform: `translate(${end}) rotate(${angle}) scale(${unit})` }),
  );
  const badge = svg(
    "g",
    { class: "mk-badge", ...steps, transform: `translate(${x},${y})` },
    svg("rect", { x: -width / 2, y: -unit, width, height: 2 * unit, rx: unit }),
    svg("text", { "font-size": 1.35 * unit, dy: "0.35em" }, label),
  );
  return [line, badge];
}

function overlay(path, [width, height]) {
  const unit = Math.max(width, height) / 72;
  const boxes = path.boxes.map((box) => box?.map((share, at) => share * (at % 2 ? height : width)));
  const hops = new Map(); // A loop takes one hop several times, and it gets all their numbers.
  path.hops.forEach((step, at) => {
    for (const [from, to] of step.filter((ends) => ends.every((end) => boxes[end]))) {
      const hop = hops.get(`${from} ${to}`) ?? { from, to, numbers: new Set() };
      hop.numbers.add(at + 1);
      hop.doubtful ||= path.steps[at].action === "repair";
      hops.set(`${from} ${to}`, hop);
    }
  });
  const arrows = [...hops.values()].map(({ from, to, numbers, doubtful }) =>
    arrow(bow(boxes[from], boxes[to], unit), [...numbers], doubtful, unit),
  );
  return svg(
    "svg",
    { class: "mk-overlay", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    boxes.filter(Boolean).map(([x, y, w, h]) => svg("rect", { class: "mk-node", x, y, width: w, height: h })),
    arrows.map(([line]) => line),
    arrows.map(([, badge]) => badge),
  );
}

/** Fade all but one step of the paths in a card, or with no number, none. */
function spotlight(card, number) {
  for (const part of card.querySelectorAll("[data-steps]")) {
    const faded = Boolean(number) && !part.dataset.steps.split(" ").includes(String(number));
    part.classList.toggle("mk-faded", faded);
  }
}
