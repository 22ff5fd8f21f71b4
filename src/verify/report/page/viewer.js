"use strict";
// The pictures of one failure: views, zoom and pixel values.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// For each view, its panes; for each pane, its pictures from the bottom up.
const VIEWS = {
  side: [["expected"], ["actual"], ["diff"]],
  slider: [["expected", "actual"]],
  flicker: [["expected", "actual"]],
  diff: [["diff"]],
};
const MOST_ZOOM = 64;
const FLICKER_MILLISECONDS = 450;

const view = {
  entry: null,
  mode: "side",
  zoom: null, // screen pixels for each picture pixel; null fits the pane
  centre: [0, 0],
  pointer: null, // the picture pixel whose values are shown
  pixels: null, // by picture, once its script has run
  pixelsRequested: false,
};

const panes = () => [...document.querySelectorAll(".pane")];

// A size that holds all the pictures, which need not agree.
function extent() {
  const images = [...document.querySelectorAll(".pane img")];
  return ["naturalWidth", "naturalHeight"].map((side) => Math.max(1, ...images.map((image) => image[side])));
}

function fittingZoom(pane, [width, height]) {
  const zoom = Math.min(pane.clientWidth / width, pane.clientHeight / height, MOST_ZOOM);
  return zoom > 1 ? Math.floor(zoom) : zoom;
}

// The zoom, and where the picture's top left corner lies in the pane.
function placement(pane) {
  const size = extent();
  const zoom = view.zoom ?? fittingZoom(pane, size);
  const [x, y] = view.zoom ? view.centre : size.map((side) => side / 2);
  return { zoom, left: Math.round(pane.clientWidth / 2 - x * zoom), top: Math.round(pane.clientHeight / 2 - y * zoom) };
}

function layOut() {
  for (const pane of panes()) {
    const { zoom, left, top } = placement(pane);
    const put = (item, x, y, width, height) => Object.assign(item.style, {
      left: `${left + x * zoom}px`, top: `${top + y * zoom}px`, width: `${width * zoom}px`, height: `${height * zoom}px`,
    });
    for (const image of pane.querySelectorAll("img")) put(image, 0, 0, image.naturalWidth, image.naturalHeight);
    const marker = pane.querySelector(".marker");
    marker.hidden = !view.pointer;
    if (view.pointer) put(marker, ...view.pointer, 1, 1);
    pane.classList.toggle("magnified", zoom >= 1);
    byId("zoom").value = `${Math.round(zoom * 100)}%`;
  }
  byId("panes").classList.toggle("zoomed", view.zoom !== null);
}

function pointAt(pane, event) {
  const { zoom, left, top } = placement(pane);
  const box = pane.getBoundingClientRect();
  return [(event.clientX - box.left - left) / zoom, (event.clientY - box.top - top) / zoom];
}

function look(zoom, centre) {
  const size = extent();
  view.zoom = zoom;
  view.centre = centre.map((value, axis) => Math.min(Math.max(value, 0), size[axis]));
  layOut();
}

// Keeps `anchor`, a point of the picture, where it is on the screen.
function zoomBy(factor, anchor) {
  const [pane] = panes();
  if (!pane) return;
  const before = placement(pane).zoom;
  const centre = view.zoom ? view.centre : extent().map((side) => side / 2);
  const zoom = Math.min(Math.max(before * factor, Math.min(1, fittingZoom(pane, extent()))), MOST_ZOOM);
  look(zoom, (anchor ?? centre).map((value, axis) => value + (centre[axis] - value) * before / zoom));
}

function zoomToFit() {
  view.zoom = null;
  layOut();
}

function zoomToDifference() {
  const [x, y, width, height] = view.entry?.bounds ?? [];
  if (!width) return;
  look(fittingZoom(panes()[0], [width + 12, height + 12]), [x + width / 2, y + height / 2]);
  showValues([x + (width >> 1), y + (height >> 1)]);
}

// Called by a failure's script, in which each picture's bytes travel as the colours of an opaque image.
async function receivePixels(stem, pictures) {
  for (const picture of Object.values(pictures).filter(Boolean)) {
    picture.carrier = await createImageBitmap(await loadImage(picture.url));
  }
  if (view.entry?.images !== stem) return;
  view.pixels = pictures;
  showValues(view.pointer);
}

function loadImage(src) {
  return new Promise((onload) => element("img", { src, onload: (event) => onload(event.target) }));
}

function requestPixels() {
  if (view.pixelsRequested) return;
  view.pixelsRequested = true;
  const script = element("script", { src: `images/${view.entry.images}.pixels.js`, onload: () => script.remove() });
  document.head.append(script);
}

// RGBA in levels of 255, or null outside the picture.
function readPixel({ carrier, width, height, sampleBytes }, [x, y]) {
  if (x >= width || y >= height) return null;
  const start = x * 4 * sampleBytes;
  const span = 8;
  const context = element("canvas", { width: span, height: 1 }).getContext("2d");
  context.drawImage(carrier, -Math.floor(start / 3), -y);
  const bytes = context.getImageData(0, 0, span, 1).data.filter((_, index) => index % 4 !== 3);
  const [Samples, scale] = { 1: [Uint8Array, 1], 2: [Uint16Array, 1 / 257], 4: [Float32Array, 255] }[sampleBytes];
  return [...new Samples(bytes.slice(start % 3).buffer, 0, 4)].map((sample) => sample * scale);
}

function showValues(point) {
  const size = extent();
  view.pointer = point?.every((value, axis) => value >= 0 && value < size[axis]) ? point.map(Math.floor) : null;
  layOut();
  if (!view.pointer) {
    byId("values").replaceChildren("Point at a pixel for its values. Double-click or scroll to zoom, drag to pan.");
    return;
  }
  requestPixels();
  const listed = (values) => values.map((value) => Number(value.toFixed(2))).join(", ");
  const parts = [element("span", {}, `(${listed(view.pointer)})`)];
  const [expected, actual] = ["expected", "actual"].map((kind) => {
    const rgba = view.pixels?.[kind] && readPixel(view.pixels[kind], view.pointer);
    if (!rgba) return null;
    const swatch = element("i", { className: "swatch" });
    swatch.style.background = `rgba(${rgba.slice(0, 3)},${rgba[3] / 255})`;
    parts.push(element("span", {}, swatch, `${kind} ${listed(rgba)}`));
    return rgba;
  });
  if (expected && actual) parts.push(element("span", {}, `change ${listed(actual.map((v, i) => v - expected[i]))}`));
  byId("values").replaceChildren(...parts);
}

function setSplit(percent) {
  byId("slider").value = percent;
  byId("panes").style.setProperty("--split", `${byId("slider").value}%`);
}

function followPointer(pane) {
  let grabbed = null;
  pane.onpointerdown = (event) => {
    pane.setPointerCapture(event.pointerId);
    grabbed = pointAt(pane, event);
    showValues(grabbed);
  };
  pane.onlostpointercapture = () => { grabbed = null; };
  pane.onpointermove = (event) => {
    const point = pointAt(pane, event);
    if (!grabbed) {
      showValues(point);
    } else if (view.zoom) {
      look(view.zoom, view.centre.map((value, axis) => value + grabbed[axis] - point[axis]));
    } else if (view.mode === "slider") {
      setSplit(100 * event.offsetX / pane.clientWidth);
    }
  };
  pane.ondblclick = (event) => zoomBy(4, pointAt(pane, event));
  pane.onwheel = (event) => {
    // A fitted picture has nowhere to zoom out to, so the page scrolls.
    if (!view.zoom && event.deltaY > 0) return;
    event.preventDefault();
    zoomBy(event.deltaY < 0 ? 1.25 : 0.8, pointAt(pane, event));
  };
}

function makeFigure(kinds, mode) {
  const url = (kind) => `images/${view.entry.images}.${kind}.png`;
  const layers = kinds.map((kind) =>
    element("div", { className: "layer" }, element("img", { src: url(kind), alt: kind, onload: layOut })));
  const pane = element("div", { className: "pane" }, ...layers, element("div", { className: "marker", hidden: true }));
  if (mode === "slider") pane.append(element("div", { className: "divider" }));
  followPointer(pane);
  const links = kinds.map((kind) => element("a", { href: url(kind), target: "_blank" }, kind));
  return element("figure", {}, element("figcaption", {}, ...links), pane);
}

function setMode(wanted) {
  view.mode = wanted;
  const hasGolden = Boolean(view.entry?.bounds);
  const mode = hasGolden ? wanted : "side";
  const layout = hasGolden ? VIEWS[mode] : view.entry?.images ? [["actual"]] : [];
  byId("panes").dataset.view = mode;
  byId("panes").replaceChildren(...layout.map((kinds) => makeFigure(kinds, mode)));
  byId("slider").hidden = mode !== "slider";
  for (const button of byId("modes").children) {
    button.disabled = !hasGolden;
    button.setAttribute("aria-pressed", button.dataset.mode === mode);
  }
}

function showPictures(entry) {
  Object.assign(view, { entry, zoom: null, pixels: null, pixelsRequested: false });
  byId("viewer").hidden = !entry?.images;
  byId("zoom-difference").disabled = !entry?.bounds?.[2];
  setMode(view.mode);
  showValues(null);
}

for (const button of byId("modes").children) button.onclick = () => setMode(button.dataset.mode);
byId("zoom-in").onclick = () => zoomBy(2);
byId("zoom-out").onclick = () => zoomBy(0.5);
byId("zoom-fit").onclick = zoomToFit;
byId("zoom-difference").onclick = zoomToDifference;
byId("slider").oninput = (event) => setSplit(event.target.value);
setSplit(50);
new ResizeObserver(layOut).observe(byId("panes"));
setInterval(() => view.mode === "flicker" && byId("panes").classList.toggle("flipped"), FLICKER_MILLISECONDS);
