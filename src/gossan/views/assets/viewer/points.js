// Points, as one of the viewer's contents.

const DOT_UNIFORMS = `
layout(std140) uniform dotsUniforms {
  float diameter;
} dots;
`;

const DOT_VERTEX = `#version 300 es
in vec3 positions;
in vec4 colours;
flat out vec3 colour;

void main() {
  colour = colours.rgb;
  gl_PointSize = dots.diameter * project.devicePixelRatio;
  gl_Position = project_position_to_clipspace(positions, vec3(0.0), vec3(0.0));
  // The nearer half of the depth buffer, as for tubes.
  gl_Position.z = 0.5 * (gl_Position.z - gl_Position.w);
}
`;

const DOT_FRAGMENT = `#version 300 es
precision highp float;
flat in vec3 colour;
out vec4 fragColor;

void main() {
  float fromCentre = 2.0 * length(gl_PointCoord - 0.5);
  if (fromCentre > 1.0) discard;
  // A dark rim keeps a point in sight against a block or solid of its own colour.
  fragColor = vec4(fromCentre > 0.8 ? 0.4 * colour : colour, 1.0);
}
`;

class DotLayer extends VertexLayer {
  static layerName = "DotLayer";
  static topology = "point-list";
  static shaders = { vs: DOT_VERTEX, fs: DOT_FRAGMENT };
  static uniformBlock = { name: "dots", source: DOT_UNIFORMS, types: { diameter: "f32" } };
}

class Points {
  visible = true;

  constructor(scene) {
    this.xyz = unpack(scene.points.xyz);
    this.count = this.xyz.length / 3;
    this.columns = scene.points.columns.map(unpackTable);
    this.colourings = this.columns.map((column) => columnColouring(column, scene, "point"));
    this.colouring = this.colourings[0];
    this.noData = rgb(scene.noData);
    /** In pixels: smaller as the points grow many. */
    this.diameter = clamp(400 / Math.sqrt(this.count), 4, 11);
  }

  positions() {
    return Array.from({ length: this.count }, (_, row) => positionAt(this.xyz, row));
  }

  /** Have the next drawing choose its points and colours again. */
  changed() {
    this.sectionKey = null;
  }

  /** The `rows` that pass the legend and the section, with their `positions` and `colours`. */
  shown(section) {
    const sectionKey = String([...section.plane(), section.thickness]);
    if (sectionKey === this.sectionKey) return this.vertices;
    const { colouring, xyz } = this;
    const rows = [];
    for (let row = 0; row < this.count; row++) {
      const isHidden = colouring.hidden?.has(colouring.column.values[row]);
      if (!isHidden && section.holds(positionAt(xyz, row))) rows.push(row);
    }
    const positions = new Float32Array(3 * rows.length);
    const colours = new Uint8Array(4 * rows.length);
    rows.forEach((row, index) => {
      positions.set(positionAt(xyz, row), 3 * index);
      colours.set(colouring.colourOf(row) ?? this.noData, 4 * index);
    });
    this.sectionKey = sectionKey;
    this.vertices = { rows, positions, colours };
    return this.vertices;
  }

  layers({ camera, section }) {
    const vertices = this.shown(section);
    if (!this.visible || !vertices.rows.length) return [];
    const uniforms = { diameter: this.diameter };
    return [new DotLayer({ id: "points", modelMatrix: camera.stretch(), vertices, uniforms })];
  }

  /** The nearest point under a pixel: its `row`, `point` and screen `depth`; or null. */
  pick({ camera, section }, x, y) {
    if (!this.visible) return null;
    let best = null;
    for (const row of this.shown(section).rows) {
      const point = positionAt(this.xyz, row);
      const [pointX, pointY, depth] = camera.project(point);
      const isUnderPointer = (pointX - x) ** 2 + (pointY - y) ** 2 <= (this.diameter / 2 + 1) ** 2;
      if (isUnderPointer && (!best || depth < best.depth)) best = { row, point, depth };
    }
    return best;
  }

  pointsWithin(section) {
    return this.visible ? this.shown(section).rows.map((row) => positionAt(this.xyz, row)) : [];
  }

  describe({ row, point }, scene) {
    return [
      element("strong", "", "Point"),
      describePosition(point, scene),
      ...describeRow(this.columns, row, "no value"),
    ];
  }
}
