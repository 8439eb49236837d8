// A strip log: tracks side by side against depth, for one hole at a time.

class StripLog {
  static AXIS = 52;
  static HEADER = 84;
  static GAP = 6;

  constructor(root) {
    const spec = JSON.parse(root.querySelector("script").textContent);
    const samples = new Rows(spec.samples);
    Object.assign(this, { root, unit: spec.unit, samples, canvas: root.querySelector("canvas") });
    this.curves = spec.curves.map(({ tracks }) => tracks.map((track) => new CurveTrack(track, samples)));
    this.rocks = spec.tracks.map((track) =>
      track.finest ? new MosaicTrack(track, spec.legends) : new RockTrack(track, spec.legends),
    );
    this.holes = root.querySelector(".hole");
    this.curveSet = root.querySelector(".curves");
    for (const name of spec.holes) this.holes.append(new Option(name));
    for (const { title } of spec.curves) this.curveSet.append(new Option(title));
    this.holes.selectedIndex = spec.first;
    spec.legends.forEach((legend) => this.addLegend(legend));
    this.listen();
    this.showWholeHole();
  }

  addLegend({ title, names, colours }) {
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const line = make("div");
    line.append(make("b", { textContent: title }));
    names.forEach((name, index) => {
      const entry = make("span", { textContent: name });
      entry.prepend(make("span", { className: "swatch", style: `background: ${colours[index]}` }));
      line.append(entry);
    });
    this.root.querySelector(".legends").append(line);
  }

  listen() {
    const { canvas, holes } = this;
    const move = (step) => () => {
      holes.selectedIndex = (holes.selectedIndex + step + holes.length) % holes.length;
      this.showWholeHole();
    };
    this.root.querySelector(".previous").onclick = move(-1);
    this.root.querySelector(".next").onclick = move(1);
    holes.onchange = canvas.ondblclick = () => this.showWholeHole();
    this.curveSet.onchange = () => this.paint();
    new ResizeObserver(() => this.paint()).observe(canvas);

    let dragStart = null;
    canvas.onpointerdown = (event) => {
      dragStart = event.offsetY;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (dragStart !== null) this.paint([dragStart, event.offsetY]);
      this.explain(event);
    };
    canvas.onpointerup = (event) => {
      if (dragStart !== null && Math.abs(event.offsetY - dragStart) > 8) {
        this.depths = [dragStart, event.offsetY].map((y) => this.depthAt(y)).sort((a, b) => a - b);
      }
      dragStart = null;
      this.paint();
    };
    canvas.onpointerleave = () => (this.root.querySelector(".tip").hidden = true);
  }

  showWholeHole() {
    const { starts, top, bottom } = this.samples;
    const hole = this.holes.selectedIndex;
    this.depths = [top[starts[hole]], bottom[starts[hole + 1] - 1]];
    this.paint();
  }

  get plotHeight() {
    return this.canvas.clientHeight - StripLog.HEADER - 8;
  }

  depthAt(y) {
    const [top, bottom] = this.depths;
    return top + Math.min(Math.max((y - StripLog.HEADER) / this.plotHeight, 0), 1) * (bottom - top);
  }

  /** Each track with its box. However many curves there are, they take about half of the width. */
  layOut() {
    const curves = this.curves[this.curveSet.selectedIndex];
    const rockWeight = this.rocks.reduce((sum, track) => sum + track.weight, 0);
    const curveWeight = Math.min(1.8, (1.2 * rockWeight) / curves.length);
    const unit = (this.canvas.clientWidth - StripLog.AXIS) / (rockWeight + curveWeight * curves.length);
    const [top, bottom] = this.depths;
    const y = (depth) => StripLog.HEADER + ((depth - top) / (bottom - top)) * this.plotHeight;
    let left = StripLog.AXIS;
    return [...curves, ...this.rocks].map((track) => {
      const width = unit * (track instanceof CurveTrack ? curveWeight : track.weight);
      const box = { left, width: width - StripLog.GAP, top: StripLog.HEADER, height: this.plotHeight, y };
      left += width;
      return [track, box];
    });
  }

  paint(selection) {
    const { canvas } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.boxes = this.layOut();
    this.paintDepths(pen, this.boxes[0][1]);
    for (const [track, box] of this.boxes) {
      pen.save();
      pen.beginPath();
      pen.rect(box.left, box.top, box.width, box.height);
      pen.clip();
      track.paint(pen, box, this.holes.selectedIndex, this.depths);
      pen.restore();
      this.paintHeader(pen, track, box);
    }
    if (selection) {
      pen.fillStyle = "#9a3f1630";
      pen.fillRect(0, selection[0], canvas.clientWidth, selection[1] - selection[0]);
    }
  }

  paintDepths(pen, box) {
    const [top, bottom] = this.depths;
    const rough = (bottom - top) / 12;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
    Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "right" });
    for (let depth = Math.ceil(top / step) * step; depth <= bottom; depth += step) {
      pen.fillStyle = "#eceef1";
      pen.fillRect(box.left - 3, box.y(depth), this.canvas.clientWidth - box.left - StripLog.GAP, 1);
      pen.fillStyle = "#1f2328";
      pen.fillText(depthText(depth), box.left - 6, box.y(depth) + 4);
    }
    pen.fillText("Depth", box.left - 6, box.top - (this.unit ? 30 : 18));
    if (this.unit) pen.fillText(`(${this.unit})`, box.left - 6, box.top - 16);
  }

  paintHeader(pen, track, box) {
    Object.assign(pen, { strokeStyle: "#aab1b9", fillStyle: "#59636e", font: "10px system-ui, sans-serif" });
    pen.strokeRect(box.left, box.top, box.width, box.height);
    for (const [place, text] of box.width < 34 ? [] : track.ticks) {
      pen.textAlign = { 0: "left", 1: "right" }[place] ?? "center";
      const raised = place === 1 && box.width < 64 ? 10 : 0;
      pen.fillText(text, box.left + place * box.width, box.top - 4 - raised);
    }
    Object.assign(pen, { fillStyle: "#1f2328", font: "12px system-ui, sans-serif" });
    pen.save();
    pen.translate(box.left + box.width / 2, box.top - 28);
    const fits = pen.measureText(track.title).width <= box.width + 4;
    pen.textAlign = fits ? "center" : "left";
    if (!fits) pen.rotate(-0.7);
    pen.fillText(track.title, 0, 0, fits ? undefined : 76);
    pen.restore();
  }

  explain({ offsetX, offsetY }) {
    const tip = this.root.querySelector(".tip");
    const [track, box] = this.boxes.findLast(([, box]) => box.left <= offsetX) ?? [];
    const inside = track && offsetY >= box.top;
    const across = inside && (offsetX - box.left) / box.width;
    const lines = inside && track.describe(this.holes.selectedIndex, this.depthAt(offsetY), across);
    tip.hidden = !lines;
    if (!lines) return;
    tip.textContent = lines.join("\n");
    const fitsOnRight = this.canvas.clientWidth - offsetX > tip.offsetWidth + 20;
    tip.style.left = `${fitsOnRight ? offsetX + 14 : offsetX - 14 - tip.offsetWidth}px`;
    tip.style.top = `${this.canvas.offsetTop + offsetY + 10}px`;
  }
}

document.querySelectorAll(".strips").forEach((root) => new StripLog(root));
