// A deck.gl layer of block faces that all look one way.
//
// Faces are plain triangles, because software rendering pays a draw call for every instance.

const FACE_UNIFORMS = `
layout(std140) uniform faceUniforms {
  vec3 corner;
  vec3 size;
  float cosine;
  float sine;
  float axis;
  float light;
  float edges;
  float behind;
} face;
`;

const FACE_VERTEX = `#version 300 es
in vec3 positions;  // In blocks from the grid's corner.
in vec4 colours;
out vec2 place;
flat out vec3 colour;

void main() {
  place = face.axis < 0.5 ? positions.yz : face.axis < 1.5 ? positions.xz : positions.xy;
  colour = colours.rgb * face.light;
  vec3 offset = positions * face.size;
  offset.xy = mat2(face.cosine, -face.sine, face.sine, face.cosine) * offset.xy;
  gl_Position = project_position_to_clipspace(face.corner + offset, vec3(0.0), vec3(0.0));
  // Tubes use the nearer half of the depth buffer, so whatever is in the other half is behind them.
  gl_Position.z = 0.5 * (gl_Position.z - gl_Position.w) + face.behind * gl_Position.w;
}
`;

const FACE_FRAGMENT = `#version 300 es
precision highp float;
in vec2 place;
flat in vec3 colour;
out vec4 fragColor;

void main() {
  vec2 pixel = max(fwidth(place), 1e-6);
  vec2 gap = abs(place - round(place)) / pixel;
  // Edges fade as blocks shrink, before they would shimmer.
  vec2 edge = (1.0 - smoothstep(0.3, 1.1, gap)) * smoothstep(5.0, 16.0, 1.0 / pixel);
  fragColor = vec4(colour * (1.0 - face.edges * max(edge.x, edge.y)), 1.0);
}
`;

/** Takes its `vertices` from `facesOf`. */
class FaceLayer extends VertexLayer {
  static layerName = "FaceLayer";
  static shaders = { vs: FACE_VERTEX, fs: FACE_FRAGMENT };
  static uniformBlock = {
    name: "face",
    source: FACE_UNIFORMS,
    types: {
      corner: "vec3<f32>", size: "vec3<f32>", cosine: "f32", sine: "f32",
      axis: "f32", light: "f32", edges: "f32", behind: "f32",
    },
  };
}

/** Two triangles for each of the boxes in `rows`, on its low (0) or high (1) `side` of an axis. */
function facesOf(rows, { sides }, axis, side, colourOf) {
  const [first, second] = [(axis + 1) % 3, (axis + 2) % 3];
  const [alongFirst, alongSecond] = [[0, 1, 1, 0, 1, 0], [0, 0, 1, 0, 1, 1]];
  const positions = new Float32Array(18 * rows.length);
  const colours = new Uint8Array(24 * rows.length);
  let vertex = 0;
  for (const row of rows) {
    const colour = colourOf(row);
    for (let corner = 0; corner < 6; corner++, vertex++) {
      positions[3 * vertex + axis] = sides[side][axis][row];
      positions[3 * vertex + first] = sides[alongFirst[corner]][first][row];
      positions[3 * vertex + second] = sides[alongSecond[corner]][second][row];
      for (let band = 0; band < 3; band++) colours[4 * vertex + band] = colour[band];
    }
  }
  return { rows, positions, colours };
}
