// Pictures, which enlarge on a click.

const MISSING = {
  dataset: "No picture: it needs the dataset",
  room: "No picture, to keep the page small",
};
const dialog = root.querySelector(".mk-dialog");
dialog.addEventListener("click", () => dialog.close());

function framed(picture, caption, path) {
  const [width, height] = picture.size;
  const src = `data:image/webp;base64,${data.webp[picture.webp]}`;
  const frame = el(
    "span.frame",
    {},
    el("img", { src, width, height, alt: caption }),
    isDrawable(path) && overlay(path, picture.size),
  );
  frame.style.setProperty("--ratio", width / height);
  frame.style.setProperty("--own-width", `${width}px`);
  return frame;
}

function enlarge(picture, caption, path) {
  dialog.replaceChildren(
    el("p", {}, el("span", {}, caption), el("button", { type: "button" }, "Close")),
    framed(picture, caption, path),
  );
  dialog.showModal();
}

function pictureOf(number, caption, path) {
  const picture = data.pictures[number];
  if (!picture?.size) return el("span.missing", {}, MISSING[picture?.missing] ?? "No picture");
  const click = () => enlarge(picture, caption, path);
  return el("button.zoom", { type: "button", title: "Enlarge", click }, framed(picture, caption, path));
}

/** Such as "3: occlusion, high". */
function viewName(index, cell = [], prefix = "") {
  const damage = spaced(cell.filter(Boolean).join(", "));
  return damage ? `${prefix}${index}: ${damage}` : `${prefix || "View "}${index}`;
}
