// The values of one pixel. They come from a script beside each failure's pictures, which is loaded when first needed.

const HELP = "Point at a pixel for its values, and click or tap to keep them. " +
  "Double-click, pinch or Ctrl+scroll to zoom; drag to pan.";
const NO_VALUES = "The values cannot be loaded from the report's images folder.";

let loaded = null; // the last entry whose values were asked for, and their promise

// Called by a failure's script. Each picture's bytes travel as the colours of an opaque image.
function receivePixels(pictures, tour) {
  document.currentScript.received = { pictures, tour };
}

const whenLoaded = (item) => new Promise((onload, onerror) => Object.assign(item, { onload, onerror }));

async function loadPixels(stem) {
  const script = element("script", { src: `images/${stem}.pixels.js` });
  await whenLoaded(document.head.appendChild(script)).finally(() => script.remove());
  for (const picture of Object.values(script.received.pictures)) {
    const image = element("img", { src: picture.url });
    await whenLoaded(image);
    picture.carrier = await createImageBitmap(image);
  }
  return script.received;
}

function pixelsOf(entry) {
  if (loaded?.entry !== entry) {
    loaded = { entry, pixels: loadPixels(entry.stem).catch(() => ({ pictures: null, tour: [] })) };
  }
  return loaded.pixels;
}

// RGBA in levels of 255, or null outside the picture.
function readPixel({ carrier, width, height, channels, sampleBytes }, [x, y]) {
  if (x >= width || y >= height) return null;
  const start = x * channels * sampleBytes;
  const span = 8;
  const context = element("canvas", { width: span, height: 1 }).getContext("2d");
  context.drawImage(carrier, -Math.floor(start / 3), -y);
  const bytes = context.getImageData(0, 0, span, 1).data.filter((_, index) => index % 4 !== 3);
  const [Samples, scale] = { 1: [Uint8Array, 1], 2: [Uint16Array, 1 / 257], 4: [Float32Array, 255] }[sampleBytes];
  const [red, green, blue, alpha = 255] = [...new Samples(bytes.slice(start % 3).buffer, 0, channels)]
    .map((sample) => sample * scale);
  return [red, green, blue, alpha];
}

// Three decimals show the smallest step of 16 bits.
const rounded = (value) => String(Number(value.toFixed(3)));
const tableRow = (tag, label, cells) =>
  element("tr", {}, element("th", {}, ...label), ...cells.map((text) => element(tag, {}, text)));

function colourRow(label, rgba) {
  const [red, green, blue, alpha = 255] = rgba;
  return tableRow("td", [swatch(`rgba(${red},${green},${blue},${alpha / 255})`), label], rgba.map(rounded));
}

function changeRow(label, from, to) {
  const changes = from.map((value, channel) => Object.is(value, to[channel]) ? 0 : to[channel] - value);
  return tableRow("td", [label], changes.map((change) => (change > 0 ? "+" : "") + rounded(change)));
}

function marksAt([x, y]) {
  const holds = ([left, top, width = 1, height = 1]) => x >= left && x < left + width && y >= top && y < top + height;
  const here = marks().filter((mark) => holds(mark.pixel) || mark.areas.some(holds));
  return here.sort((a, b) => holds(b.pixel) - holds(a.pixel));
}

function valuesTable(pictures, pixel, wanted) {
  const [expected, actual] = ["expected", "actual"].map((side) => pictures[side] && readPixel(pictures[side], pixel));
  const rows = [
    tableRow("th", [`(${pixel.join(", ")})`], ["R", "G", "B", "A"]),
    expected && colourRow(labelOf("expected"), expected),
    actual && colourRow("actual", actual),
    expected && actual && changeRow("change", expected, actual),
    wanted && colourRow("expect", wanted),
    wanted && actual && changeRow("off by", wanted, actual),
  ];
  return element("table", {}, ...rows.filter(Boolean));
}

// `change` sets the view's chosen or hovered pixel.
async function showValues(change) {
  Object.assign(view, change);
  layOut();
  const [entry, pixel] = [view.entry, shownPixel()];
  const hasWanted = (mark) => mark.wanted.length > 0;
  byId("values").style.setProperty("--rows", 1 + entry.pictures.length + 2 * marks().some(hasWanted));
  if (!pixel || loaded?.entry !== entry) byId("values").replaceChildren(HELP);
  if (!pixel) return;
  const { pictures } = await pixelsOf(entry);
  if (entry !== view.entry || pixel !== shownPixel()) return;
  const here = marksAt(pixel);
  byId("values").replaceChildren(pictures ? valuesTable(pictures, pixel, here.find(hasWanted)?.wanted) : NO_VALUES,
    element("div", {}, ...here.map((mark) => element("p", {}, mark.text))));
}
