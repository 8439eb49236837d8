// Closed meshes, as one of the viewer's contents.
//
// The part of a mesh within a section is a hollow band, which can't be seen from in front. So in a
// section or slice a solid is drawn as its filled cut through the middle plane instead.

const SOLID_UNIFORMS = `
layout(std140) uniform solidUniforms {
  vec3 forward;
  float exaggeration;
  float opacity;
} solid;
`;

const SOLID_VERTEX = `#version 300 es
in vec3 positions;
in vec4 colours;
out vec3 stretched;
flat out vec3 colour;

void main() {
  stretched = positions * vec3(1.0, 1.0, solid.exaggeration);
  colour = colours.rgb;
  gl_Position = project_position_to_clipspace(positions, vec3(0.0), vec3(0.0));
  // The nearer half of the depth buffer, as for tubes.
  gl_Position.z = 0.5 * (gl_Position.z - gl_Position.w);
}
`;

const SOLID_FRAGMENT = `#version 300 es
precision highp float;
in vec3 stretched;
flat in vec3 colour;
out vec4 fragColor;

void main() {
  vec3 normal = normalize(cross(dFdx(stretched), dFdy(stretched)));
  fragColor = vec4(colour * mix(0.55, 1.0, abs(dot(normal, solid.forward))), solid.opacity);
}
`;

class SolidLayer extends VertexLayer {
  static layerName = "SolidLayer";
  static shaders = { vs: SOLID_VERTEX, fs: SOLID_FRAGMENT };
  static uniformBlock = {
    name: "solid",
    source: SOLID_UNIFORMS,
    types: { forward: "vec3<f32>", exaggeration: "f32", opacity: "f32" },
  };
}

class SolidMesh {
  constructor(packed) {
    Object.assign(this, unpackTable(packed));
    const { vertices, triangles } = this;
    const positions = new Float32Array(3 * triangles.length);
    const colours = new Uint8Array(4 * triangles.length);
    const colour = rgb(this.colour);
    const [low, high] = [Infinity, -Infinity].map((limit) => [limit, limit, limit]);
    triangles.forEach((vertex, corner) => {
      for (const axis of AXES) {
        const value = vertices[3 * vertex + axis];
        positions[3 * corner + axis] = value;
        colours[4 * corner + axis] = colour[axis];
        low[axis] = Math.min(low[axis], value);
        high[axis] = Math.max(high[axis], value);
      }
    });
    this.corners = { positions, colours };
    this.diagonal = Math.hypot(...AXES.map((axis) => high[axis] - low[axis]));
  }

  /** The segments, each a pair of points, in which the section's middle plane cuts the mesh. */
  cutBy(section) {
    const sectionKey = String(section.plane());
    if (sectionKey === this.sectionKey) return this.cut;
    const { vertices, triangles } = this;
    const { normal, position } = section;
    const offsets = new Float64Array(vertices.length / 3).map(
      (_, vertex) => dot(positionAt(vertices, vertex), normal) - position,
    );
    const crossing = (from, to) => {
      const share = offsets[from] / (offsets[from] - offsets[to]);
      return AXES.map((axis) => (1 - share) * vertices[3 * from + axis] + share * vertices[3 * to + axis]);
    };
    this.cut = [];
    for (let first = 0; first < triangles.length; first += 3) {
      const ends = [];
      for (let edge = 0; edge < 3; edge++) {
        const [from, to] = [triangles[first + edge], triangles[first + ((edge + 1) % 3)]];
        if (offsets[from] > 0 !== offsets[to] > 0) ends.push(crossing(from, to));
      }
      if (ends.length) this.cut.push(ends);
    }
    this.sectionKey = sectionKey;
    return this.cut;
  }

  /** The screen depth of the nearest triangle under a pixel, or Infinity. */
  depthAt(camera, x, y) {
    const { vertices, triangles } = this;
    const screen = new Float64Array(vertices.length);
    for (let vertex = 0; vertex < vertices.length / 3; vertex++) {
      const [vertexX, vertexY, depth] = camera.project(positionAt(vertices, vertex));
      screen[3 * vertex] = vertexX - x;
      screen[3 * vertex + 1] = vertexY - y;
      screen[3 * vertex + 2] = depth;
    }
    // Twice the signed area between the pixel and an edge: the weight of the opposite corner.
    const area = (from, to) => screen[from] * screen[to + 1] - screen[to] * screen[from + 1];
    let nearest = Infinity;
    for (let first = 0; first < triangles.length; first += 3) {
      const [a, b, c] = [3 * triangles[first], 3 * triangles[first + 1], 3 * triangles[first + 2]];
      const [weightA, weightB, weightC] = [area(b, c), area(c, a), area(a, b)];
      const total = weightA + weightB + weightC;
      const isInside = total !== 0 && weightA * total >= 0 && weightB * total >= 0 && weightC * total >= 0;
      if (!isInside) continue;
      const depth = (weightA * screen[a + 2] + weightB * screen[b + 2] + weightC * screen[c + 2]) / total;
      nearest = Math.min(nearest, depth);
    }
    return nearest;
  }

  /** Whether the cut holds a pixel: a line from there to the right then crosses it an odd number of times. */
  cutHolds({ camera, section }, x, y) {
    const crossings = this.cutBy(section).filter((ends) => {
      const [[fromX, fromY], [toX, toY]] = ends.map((end) => camera.project(end));
      return fromY > y !== toY > y && fromX + ((y - fromY) / (toY - fromY)) * (toX - fromX) > x;
    });
    return crossings.length % 2 === 1;
  }
}

class Solids {
  visible = true;

  constructor({ solids }) {
    this.title = solids.title;
    this.opacity = solids.opacity;
    this.meshes = solids.meshes.map((mesh) => new SolidMesh(mesh));
    this.legend = { classes: this.meshes, hidden: new Set() };
  }

  /** The smallest first, so that a shell comes before any shell that encloses it. */
  shown() {
    if (!this.visible) return [];
    const meshes = this.meshes.filter((_, index) => !this.legend.hidden.has(index));
    return meshes.sort((a, b) => a.diagonal - b.diagonal);
  }

  layers({ camera, section }) {
    if (section.active) return [];
    const shared = {
      modelMatrix: camera.stretch(),
      uniforms: { forward: camera.forward, exaggeration: camera.exaggeration, opacity: this.opacity },
      // Only the near side of a see-through solid is drawn, so that it tints what it holds once.
      parameters: this.opacity < 1 ? { depthWriteEnabled: false, cullMode: "back" } : {},
    };
    return this.shown().map(
      (mesh) => new SolidLayer({ ...shared, id: `solid-${this.meshes.indexOf(mesh)}`, vertices: mesh.corners }),
    );
  }

  /** Each cut is filled behind the other contents. Where blocks hide it, its outline is in front. */
  drawCuts(behind, front, { camera, section, blocks }) {
    if (!section.active) return;
    for (const mesh of this.shown().reverse()) {
      const segments = mesh.cutBy(section).map((ends) => ends.map((end) => camera.project(end)));
      if (!segments.length) continue;
      // Triangles from one point to every segment cover the inside an odd number of times.
      const [fill, outline] = [new Path2D(), new Path2D()];
      const [hubX, hubY] = segments[0][0];
      for (const [[fromX, fromY], [toX, toY]] of segments) {
        fill.moveTo(hubX, hubY);
        fill.lineTo(fromX, fromY);
        fill.lineTo(toX, toY);
        outline.moveTo(fromX, fromY);
        outline.lineTo(toX, toY);
      }
      // White first, so that a see-through shell keeps its colour within another.
      for (const [fillStyle, globalAlpha] of [["#fff", 1], [mesh.colour, this.opacity]]) {
        Object.assign(behind, { fillStyle, globalAlpha }).fill(fill, "evenodd");
      }
      behind.globalAlpha = 1;
      const pen = blocks?.visible ? front : behind;
      Object.assign(pen, { strokeStyle: mesh.colour, lineWidth: 2 }).stroke(outline);
    }
  }

  /** The solid under a pixel: its `mesh`, the `point` on it and the screen `depth`; or null. */
  pick(view, x, y) {
    const { camera, section } = view;
    if (section.active) {
      const mesh = this.shown().find((candidate) => candidate.cutHolds(view, x, y));
      if (!mesh) return null;
      const [near, far] = [0, 1].map((depth) => dot(camera.unproject(x, y, depth), section.normal));
      return { mesh, point: camera.unproject(x, y, (section.position - near) / (far - near)), depth: Infinity };
    }
    const hits = this.shown().map((mesh) => ({ mesh, depth: mesh.depthAt(camera, x, y) }));
    const [nearest] = hits.filter(({ depth }) => depth < Infinity).sort((a, b) => a.depth - b.depth);
    if (!nearest) return null;
    // Whatever shows through a solid is picked before it.
    const depth = this.opacity < 1 ? Infinity : nearest.depth;
    return { mesh: nearest.mesh, point: camera.unproject(x, y, nearest.depth), depth };
  }

  pointsWithin(section) {
    return this.shown().flatMap((mesh) => mesh.cutBy(section).flat());
  }

  describe({ mesh, point }, scene) {
    return [element("strong", "", swatch(mesh.colour), ` ${mesh.name}`), describePosition(point, scene)];
  }
}
