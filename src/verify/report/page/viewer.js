"use strict";
// The pictures of one failure: their views, zoom and marks.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const report = JSON.parse(byId("data").textContent);
const labelOf = (picture) => picture === "expected" ? report.expectedLabel : picture;

// For each view, its panes; for each pane, its pictures from the bottom up.
const VIEWS = {
  side: [["expected"], ["actual"], ["diff"]],
  slider: [["expected", "actual"]],
  flicker: [["expected", "actual"]],
  diff: [["diff"]],
};
const MOST_ZOOM = 64;
const PIXELS_AROUND_A_STOP = 24;
const FLICKER_MILLISECONDS = 450;

const view = {
  entry: null,
  mode: "side",
  zoom: null, // screen pixels for each picture pixel; null fits the pane
  centre: [0, 0],
  chosen: null, // the picture pixel that was clicked or gone to
  hovered: null, // the one under the mouse, which is shown in its place for a while
  stops: 0, // how often "Go to difference" was pressed
};

const panes = () => [...document.querySelectorAll(".pane")];
const marks = () => view.entry?.marks ?? [];
const shownPixel = () => view.hovered ?? view.chosen;
const isSliding = () => !byId("slider").hidden;

// A size that holds all the pictures, which need not agree.
function extent() {
  const images = [...document.querySelectorAll(".pane img")];
  return ["naturalWidth", "naturalHeight"].map((side) => Math.max(1, ...images.map((image) => image[side])));
}

const fittingZoom = (pane, [width, height] = extent()) => Math.min(pane.clientWidth / width, pane.clientHeight / height);
const centre = () => view.zoom ? view.centre : extent().map((side) => side / 2);

// The zoom, and where the picture's top left corner lies in the pane.
function placement(pane) {
  const zoom = view.zoom ?? fittingZoom(pane);
  const [x, y] = centre();
  return { zoom, left: Math.round(pane.clientWidth / 2 - x * zoom), top: Math.round(pane.clientHeight / 2 - y * zoom) };
}

function layOut() {
  for (const pane of panes()) {
    const { zoom, left, top } = placement(pane);
    const put = (item, [x, y, width = 1, height = 1]) => Object.assign(item.style, {
      left: `${left + x * zoom}px`, top: `${top + y * zoom}px`, width: `${width * zoom}px`, height: `${height * zoom}px`,
    });
    for (const image of pane.querySelectorAll("img")) put(image, [0, 0, image.naturalWidth, image.naturalHeight]);
    for (const overlay of pane.querySelectorAll(".mark, .area")) put(overlay, overlay.covers);
    const marker = pane.querySelector(".marker");
    marker.hidden = !shownPixel();
    if (shownPixel()) put(marker, shownPixel());
    pane.classList.toggle("magnified", zoom >= 1);
    byId("zoom").value = `${Math.round(zoom * 100)}%`;
  }
}

function look(zoom, point) {
  const size = extent();
  view.zoom = zoom;
  view.centre = point.map((value, axis) => Math.min(Math.max(value, 0), size[axis]));
  layOut();
}

// Keeps `anchor`, a point of the picture, where it is on the screen.
function zoomBy(factor, anchor = centre()) {
  const [pane] = panes();
  if (!pane?.clientWidth) return;
  const before = placement(pane).zoom;
  const fitting = fittingZoom(pane);
  const zoom = Math.min(Math.max(before * factor, Math.min(1, fitting)), Math.max(MOST_ZOOM, fitting));
  const middle = centre();
  look(zoom, anchor.map((value, axis) => value + (middle[axis] - value) * before / zoom));
}

function zoomToFit() {
  view.zoom = null;
  layOut();
}

// Visits the marked pixels, then those that differ, from the worst on.
async function goToDifference() {
  const entry = view.entry;
  if (byId("zoom-difference").disabled) return;
  const stops = [...marks().map((mark) => mark.pixel), ...(await pixelsOf(entry)).tour];
  if (entry !== view.entry) return;
  if (!stops.length) return showValues({ chosen: [0, 0] }); // which says that the values are missing
  const index = view.stops++ % stops.length;
  const [pane] = panes();
  const zoom = Math.max(fittingZoom(pane), Math.ceil(fittingZoom(pane, [PIXELS_AROUND_A_STOP, PIXELS_AROUND_A_STOP])));
  byId("stop").value = `${index + 1} of ${stops.length}`;
  look(zoom, stops[index].map((value) => value + 0.5));
  showValues({ chosen: stops[index], hovered: null });
}

function setSplit(percent) {
  byId("slider").value = percent;
  byId("panes").style.setProperty("--split", `${byId("slider").value}%`);
}

function moveSplit(percent) {
  if (isSliding()) setSplit(byId("slider").valueAsNumber + percent);
}

function overlaysOf(mark) {
  const areas = mark.areas.filter(([, , width, height]) => width * height > 1);
  return [...areas.map((covers) => element("div", { className: "area", covers })),
    element("div", { className: "mark", covers: mark.pixel })];
}

function showLoss(event) {
  if (!event.target.isConnected) return;
  byId("lost").hidden = false;
  byId("viewer").hidden = true;
}

function makeFigure(pictures, mode) {
  const url = (picture) => `images/${view.entry.stem}.${picture}.png`;
  const layers = pictures.map((picture) => element("div", { className: "layer" },
    element("img", { src: url(picture), alt: labelOf(picture), onload: layOut, onerror: showLoss })));
  const pane = element("div", { className: "pane" }, ...layers, ...marks().flatMap(overlaysOf),
    element("div", { className: "marker", hidden: true }));
  if (mode === "slider") pane.append(element("div", { className: "divider" }));
  followPointers(pane);
  const links = pictures.map((picture) => element("a", { href: url(picture), target: "_blank" }, labelOf(picture)));
  return element("figure", {}, element("figcaption", {}, ...links), pane);
}

function setMode(wanted) {
  view.mode = wanted;
  const pictures = view.entry?.pictures ?? [];
  const isPair = pictures.includes("diff");
  const mode = isPair ? wanted : "side";
  const layout = isPair ? VIEWS[mode] : pictures.map((picture) => [picture]);
  byId("panes").dataset.view = mode;
  byId("panes").replaceChildren(...layout.map((layers) => makeFigure(layers, mode)));
  byId("slider").hidden = mode !== "slider";
  byId("legend").hidden = !layout.flat().includes("diff");
  byId("modes").hidden = !isPair;
  for (const button of byId("modes").children) button.setAttribute("aria-pressed", button.dataset.mode === mode);
}

function showPictures(entry) {
  Object.assign(view, { entry, zoom: null, hovered: null, stops: 0 });
  byId("lost").hidden = true;
  byId("viewer").hidden = !entry?.pictures;
  byId("zoom-difference").disabled = !entry?.pictures || !(entry.hasTour || marks().length);
  byId("stop").value = "";
  setMode(view.mode);
  if (entry?.pictures) showValues({ chosen: marks()[0]?.pixel });
}

function swatch(colour) {
  const square = element("i", { className: "swatch" });
  square.style.background = colour;
  return square;
}

byId("legend").append(...report.legend.map(([colour, meaning]) => element("span", {}, swatch(colour), meaning)));
for (const button of byId("modes").children) button.onclick = () => setMode(button.dataset.mode);
byId("zoom-in").onclick = () => zoomBy(2);
byId("zoom-out").onclick = () => zoomBy(0.5);
byId("zoom-fit").onclick = zoomToFit;
byId("zoom-difference").onclick = goToDifference;
byId("slider").oninput = (event) => setSplit(event.target.value);
setSplit(50);
new ResizeObserver(layOut).observe(byId("panes"));
setInterval(() => view.mode === "flicker" && byId("panes").classList.toggle("flipped"), FLICKER_MILLISECONDS);
