// Mouse, touch and keyboard on the stage.

const DEGREES_PER_PIXEL = 0.3;

function bindGestures(viewer) {
  const { camera } = viewer;
  const surface = viewer.parts.front;
  const pressed = new Map();
  const place = (event) => [event.offsetX, event.offsetY];
  const drag = (across, down, pans) => {
    if (pans) return camera.pan(across, down);
    const [turn, tilt] = [across * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL];
    camera.look(camera.azimuth + turn, camera.plunge + tilt);
  };
  const moved = () => {
    viewer.hover(null);
    viewer.redraw();
  };

  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, place(event));
    viewer.hover(place(event));
  };
  surface.onpointerup = surface.onpointercancel = (event) => pressed.delete(event.pointerId);
  surface.onpointerleave = (event) => event.pointerType === "touch" || viewer.hover(null);
  surface.oncontextmenu = (event) => event.preventDefault();

  surface.onpointermove = (event) => {
    const [x, y] = place(event);
    if (!pressed.has(event.pointerId)) return viewer.hover([x, y]);
    const [lastX, lastY] = pressed.get(event.pointerId);
    pressed.set(event.pointerId, [x, y]);
    const [, finger] = [...pressed].find(([id]) => id !== event.pointerId) ?? [];
    if (finger) {
      const gap = (fromX, fromY) => Math.max(Math.hypot(fromX - finger[0], fromY - finger[1]), 1);
      camera.pan((x - lastX) / 2, (y - lastY) / 2);
      camera.magnify(gap(x, y) / gap(lastX, lastY), (x + finger[0]) / 2, (y + finger[1]) / 2);
    } else {
      drag(x - lastX, y - lastY, event.shiftKey || event.buttons > 1);
    }
    moved();
  };

  surface.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    camera.magnify(Math.exp(-pixels / 500), ...place(event));
    moved();
  };

  surface.ondblclick = (event) => {
    camera.target = viewer.pick(...place(event))?.point ?? camera.target;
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
