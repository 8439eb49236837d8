// Mouse, touch and keyboard on the stage.

const DEGREES_PER_PIXEL = 0.3;

function bindGestures(viewer) {
  const { camera } = viewer;
  const surface = viewer.parts.front;
  const pressed = new Map();
  const pixelOf = (event) => [event.offsetX, event.offsetY];
  const drag = (across, down, isPan) => {
    if (isPan) return camera.pan(across, down);
    const [turn, tilt] = [across * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL];
    camera.look(camera.azimuth + turn, camera.plunge + tilt);
  };
  const moved = () => {
    viewer.hover(null);
    viewer.redraw();
  };

  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixelOf(event));
    viewer.hover(pixelOf(event));
  };
  surface.onpointerup = surface.onpointercancel = (event) => pressed.delete(event.pointerId);
  surface.onpointerleave = (event) => {
    if (event.pointerType !== "touch") viewer.hover(null);
  };
  surface.oncontextmenu = (event) => event.preventDefault();

  surface.onpointermove = (event) => {
    const [x, y] = pixelOf(event);
    if (!pressed.has(event.pointerId)) return viewer.hover([x, y]);
    const [lastX, lastY] = pressed.get(event.pointerId);
    pressed.set(event.pointerId, [x, y]);
    const [, otherFinger] = [...pressed].find(([id]) => id !== event.pointerId) ?? [];
    if (otherFinger) {
      const gap = (fromX, fromY) => Math.max(Math.hypot(fromX - otherFinger[0], fromY - otherFinger[1]), 1);
      camera.pan((x - lastX) / 2, (y - lastY) / 2);
      camera.magnify(gap(x, y) / gap(lastX, lastY), (x + otherFinger[0]) / 2, (y + otherFinger[1]) / 2);
    } else {
      drag(x - lastX, y - lastY, event.shiftKey || event.buttons > 1);
    }
    moved();
  };

  surface.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    camera.magnify(Math.exp(-pixels / 500), ...pixelOf(event));
    moved();
  };

  surface.ondblclick = (event) => {
    camera.target = viewer.pick(...pixelOf(event))?.point ?? camera.target;
    moved();
  };

  surface.onkeydown = (event) => {
    const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    const zoom = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (zoom) camera.magnify(zoom);
    else if (arrows[event.key]) drag(...arrows[event.key].map((step) => 25 * step), event.shiftKey);
    else return;
    event.preventDefault();
    moved();
  };
}
