// Closed meshes, as one of the viewer's contents.
//
// The part of a mesh within a section is a hollow band, which can't be seen from in front. So in a
// section or slice a solid is drawn as its filled cut through the middle plane instead.
//
// See-through solids that touch or interlock have no order from back to front. So all their surfaces
// are first drawn faintly, and then the nearest at each pixel is drawn over those at the full opacity.

const SOLID_UNIFORMS = `
layout(std140) uniform solidUniforms {
  vec3 forward;
  float exaggeration;
  vec3 light;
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
  normal = faceforward(normal, solid.forward, normal);
  fragColor = vec4(colour * mix(0.55, 1.0, max(dot(normal, solid.light), 0.0)), solid.opacity);
}
`;

class SolidLayer extends VertexLayer {
  static layerName = "SolidLayer";
  static shaders = { vs: SOLID_VERTEX, fs: SOLID_FRAGMENT };
  static uniformBlock = {
    name: "solid",
    source: SOLID_UNIFORMS,
    types: { forward: "vec3<f32>", exaggeration: "f32", light: "vec3<f32>", opacity: "f32" },
  };
}

class SolidMesh {
  constructor(packed) {
    Object.assign(this, unpackTable(packed));
    const { vertices, triangles } = this;
    const colours = new Uint8Array((4 * vertices.length) / 3);
    const colour = rgb(this.colour);
    const [low, high] = [Infinity, -Infinity].map((limit) => [limit, limit, limit]);
    for (let vertex = 0; vertex < vertices.length / 3; vertex++) {
      for (let axis = 0; axis < 3; axis++) {
        colours[4 * vertex + axis] = colour[axis];
        low[axis] = Math.min(low[axis], vertices[3 * vertex + axis]);
        high[axis] = Math.max(high[axis], vertices[3 * vertex + axis]);
      }
    }
    this.buffers = { positions: vertices, colours, indices: new Uint32Array(triangles) };
    this.diagonal = Math.hypot(...AXES.map((axis) => high[axis] - low[axis]));
  }

  /** For each vertex, its dot product with `direction`, plus `offset`. */
  measuredAlong([x, y, z], offset) {
    const { vertices } = this;
    const values = new Float64Array(vertices.length / 3);
    for (let vertex = 0, at = 0; vertex < values.length; vertex++, at += 3) {
      values[vertex] = vertices[at] * x + vertices[at + 1] * y + vertices[at + 2] * z + offset;
    }
    return values;
  }

  /** The loops in which the section's middle plane cuts the mesh. Each ends at its first point. */
  cutBy(section) {
    const sectionKey = String(section.plane());
    if (sectionKey === this.sectionKey) return this.cut;
    const { vertices, triangles } = this;
    const offsets = this.measuredAlong(section.normal, -section.position);
    // Both triangles at an edge give its ends in this order, and so get exactly the same point.
    const crossing = (behind, ahead) => {
      const share = offsets[behind] / (offsets[behind] - offsets[ahead]);
      return AXES.map((axis) => (1 - share) * vertices[3 * behind + axis] + share * vertices[3 * ahead + axis]);
    };
    const segments = [];
    for (let first = 0; first < triangles.length; first += 3) {
      let start, end;
      for (let edge = 0; edge < 3; edge++) {
        const from = triangles[first + edge];
        const to = triangles[first + ((edge + 1) % 3)];
        if (offsets[from] <= 0 && offsets[to] > 0) start = crossing(from, to);
        if (offsets[from] > 0 && offsets[to] <= 0) end = crossing(to, from);
      }
      if (start) segments.push([start, end]);
    }
    this.cut = joinedIntoLoops(segments);
    this.sectionKey = sectionKey;
    return this.cut;
  }

  /** The screen depth of the nearest triangle under a pixel, or Infinity. */
  depthAt(camera, x, y) {
    const { triangles } = this;
    const origin = camera.project([0, 0, 0]);
    const steps = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((step) => camera.project(step));
    const [across, down, depths] = [x, y, 0].map((pixel, axis) =>
      this.measuredAlong(steps.map((step) => step[axis] - origin[axis]), origin[axis] - pixel),
    );
    // Twice the signed area between the pixel and an edge: the weight of the opposite corner.
    const area = (from, to) => across[from] * down[to] - across[to] * down[from];
    let nearest = Infinity;
    for (let first = 0; first < triangles.length; first += 3) {
      const a = triangles[first];
      const b = triangles[first + 1];
      const c = triangles[first + 2];
      // Nearly every triangle lies wholly to one side of the pixel.
      if (across[a] * across[b] > 0 && across[a] * across[c] > 0) continue;
      const [weightA, weightB, weightC] = [area(b, c), area(c, a), area(a, b)];
      const total = weightA + weightB + weightC;
      const isInside = total !== 0 && weightA * total >= 0 && weightB * total >= 0 && weightC * total >= 0;
      if (!isInside) continue;
      nearest = Math.min(nearest, (weightA * depths[a] + weightB * depths[b] + weightC * depths[c]) / total);
    }
    return nearest;
  }

  /** Whether the cut holds a pixel: a line from there to the right then crosses it an odd number of times. */
  cutHolds({ camera, section }, x, y) {
    let isInside = false;
    for (const loop of this.cutBy(section)) {
      const pixels = loop.map((point) => camera.project(point));
      for (let index = 1; index < pixels.length; index++) {
        const [[fromX, fromY], [toX, toY]] = [pixels[index - 1], pixels[index]];
        if (fromY > y !== toY > y && fromX + ((y - fromY) / (toY - fromY)) * (toX - fromX) > x) isInside = !isInside;
      }
    }
    return isInside;
  }
}

/** Lists of points, made by following each segment with one that starts where it ends. */
function joinedIntoLoops(segments) {
  const unused = Map.groupBy(segments, ([start]) => String(start));
  const loops = [];
  for (const starting of unused.values()) {
    while (starting.length) {
      const loop = starting.pop();
      for (let next; (next = unused.get(String(loop.at(-1)))?.pop()); ) loop.push(next[1]);
      loops.push(loop);
    }
  }
  return loops;
}

class Solids {
  visible = true;

  constructor({ solids }) {
    this.title = solids.title;
    this.opacity = solids.opacity;
    this.light = solids.light;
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
    const { right, up, forward, exaggeration } = camera;
    const light = AXES.map((axis) => dot(this.light, [right[axis], up[axis], -forward[axis]]));
    const pass = (name, depthWriteEnabled, opacityOf) =>
      this.shown()
        .map(
          (mesh, rank) =>
            new SolidLayer({
              id: `solid-${name}-${this.meshes.indexOf(mesh)}`,
              vertices: mesh.buffers,
              modelMatrix: camera.stretch(),
              uniforms: { forward, exaggeration, light, opacity: opacityOf(mesh) },
              // Where two solids touch, only the face that looks at the camera is drawn.
              parameters: { depthWriteEnabled, depthCompare: "less-equal", cullMode: "back" },
              // Where nested shells end on one face, the smaller shows, and they don't flicker.
              getPolygonOffset: () => [0.05 * rank, 4 * rank],
            }),
        )
        .reverse();
    if (this.opacity === 1) return pass("depth", true, () => 1);
    return [
      ...pass("faint", false, (mesh) => this.opacity * mesh.strength),
      ...pass("depth", true, () => 0),
      ...pass("nearest", false, () => this.opacity),
    ];
  }

  /** Each cut is filled behind the other contents. Where blocks hide it, its outline is in front. */
  drawCuts(behind, front, { camera, section, blocks }) {
    if (!section.active) return;
    for (const mesh of this.shown().reverse()) {
      const outline = new Path2D();
      for (const [first, ...rest] of mesh.cutBy(section)) {
        outline.moveTo(...camera.project(first));
        for (const point of rest) outline.lineTo(...camera.project(point));
      }
      // White first, so that a see-through shell keeps its colour within another.
      for (const [fillStyle, globalAlpha] of [["#fff", 1], [mesh.colour, this.opacity]]) {
        Object.assign(behind, { fillStyle, globalAlpha }).fill(outline, "evenodd");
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
