// The mouse and fingers on a pane. Scrolling the page always wins: a swipe up or down is the browser's, and so is the
// wheel while there is something to scroll.

const SLACK_PIXELS = 4; // a press that moves no further is a click

// In the picture's pixels, with fractions.
function pointAt(pane, { clientX, clientY }) {
  const { zoom, left, top } = placement(pane);
  const box = pane.getBoundingClientRect();
  return [(clientX - box.left - left) / zoom, (clientY - box.top - top) / zoom];
}

function pixelAt(pane, event) {
  const [point, size] = [pointAt(pane, event), extent()];
  return point.every((value, axis) => value >= 0 && value < size[axis]) ? point.map(Math.floor) : null;
}

function pan(from, to, share = 1) {
  if (!view.zoom) return;
  const moved = [to.clientX - from.clientX, to.clientY - from.clientY];
  look(view.zoom, view.centre.map((value, axis) => value - share * moved[axis] / view.zoom));
}

// One finger has moved while the other stood still.
function pinch(pane, from, to, other) {
  const distance = (finger) => Math.max(1, Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY));
  const middle = { clientX: (from.clientX + other.clientX) / 2, clientY: (from.clientY + other.clientY) / 2 };
  zoomBy(distance(to) / distance(from), pointAt(pane, middle));
  pan(from, to, 1 / 2);
}

function startsDrag(from, to) {
  const [across, down] = [Math.abs(to.clientX - from.clientX), Math.abs(to.clientY - from.clientY)];
  return Math.max(across, down) > SLACK_PIXELS && (to.pointerType !== "touch" || across > down);
}

function followPointers(pane) {
  const pressed = new Map(); // each pointer's last event
  let isDragging = false;
  let holdsDivider = false;

  pane.onpointerdown = (event) => {
    if (event.button !== 0) return;
    pressed.set(event.pointerId, event);
    isDragging = pressed.size > 1;
    holdsDivider = isSliding() && (!view.zoom || event.target.matches(".divider"));
    pane.setPointerCapture(event.pointerId);
  };
  pane.onpointermove = (event) => {
    const from = pressed.get(event.pointerId);
    if (!from) return showValues({ hovered: pixelAt(pane, event) });
    isDragging ||= startsDrag(from, event);
    if (!isDragging) return;
    pressed.set(event.pointerId, event);
    const other = [...pressed.values()].find((last) => last !== event);
    if (other) return pinch(pane, from, event, other);
    if (!holdsDivider) return pan(from, event);
    setSplit(100 * (event.clientX - pane.getBoundingClientRect().left) / pane.clientWidth);
  };
  pane.onpointerup = (event) => {
    if (pressed.delete(event.pointerId) && !isDragging) showValues({ chosen: pixelAt(pane, event), hovered: null });
    holdsDivider = false;
  };
  pane.onpointercancel = (event) => pressed.delete(event.pointerId);
  pane.onpointerleave = () => view.hovered && showValues({ hovered: null });
  pane.ondblclick = (event) => zoomBy(4, pointAt(pane, event));
  pane.onwheel = (event) => {
    const scrolls = (box) => box.scrollHeight > box.clientHeight;
    if (!event.deltaY || (!event.ctrlKey && [document.documentElement, pane.closest("main")].some(scrolls))) return;
    event.preventDefault();
    zoomBy(event.deltaY < 0 ? 1.25 : 0.8, pointAt(pane, event));
  };
}
