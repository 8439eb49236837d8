// A deck.gl layer of block faces that all look one way.
//
// Faces are plain triangles, because software rendering pays a draw call for every instance.

const FACE_UNIFORMS = `
layout(std140) uniform faceUniforms {
  vec3 corner;
  vec3 size;
  float axis;
  float light;
  float edges;
  float behind;
} face;
`;

const FACE_VERTEX = `#version 300 es
in vec3 steps;
in vec4 colours;
out vec2 place;
flat out vec3 colour;

void main() {
  place = face.axis < 0.5 ? steps.yz : face.axis < 1.5 ? steps.xz : steps.xy;
  colour = colours.rgb * face.light;
  gl_Position = project_position_to_clipspace(face.corner + steps * face.size, vec3(0.0), vec3(0.0));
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

/** Takes `faces` from `facesOf`, and the uniforms above as `face`. */
class FaceLayer extends deck.Layer {
  static layerName = "FaceLayer";

  initializeState() {
    const [triple, single] = ["vec3<f32>", "f32"];
    const uniformTypes = {
      corner: triple, size: triple, axis: single, light: single, edges: single, behind: single,
    };
    const face = { name: "face", vs: FACE_UNIFORMS, fs: FACE_UNIFORMS, uniformTypes };
    this.state.buffers = [];
    this.state.model = new luma.Model(this.context.device, {
      ...this.getShaders({ vs: FACE_VERTEX, fs: FACE_FRAGMENT, modules: [deck.project32, face] }),
      id: this.props.id,
      topology: "triangle-list",
      isInstanced: false,
      bufferLayout: [
        { name: "steps", format: "float32x3" },
        { name: "colours", format: "unorm8x4" },
      ],
    });
  }

  _getAttributeManager() {
    return null;
  }

  updateState({ props: { faces }, oldProps }) {
    if (faces === oldProps.faces) return;
    const { model, buffers } = this.state;
    const upload = (data) => this.context.device.createBuffer({ data });
    const [steps, colours] = (this.state.buffers = [faces.steps, faces.colours].map(upload));
    model.setAttributes({ steps, colours });
    model.setVertexCount(faces.steps.length / 3);
    for (const buffer of buffers) buffer.destroy();
  }

  finalizeState(context) {
    super.finalizeState(context);
    for (const buffer of this.state.buffers) buffer.destroy();
  }

  draw() {
    this.state.model.shaderInputs.setProps({ face: this.props.face });
    this.state.model.draw(this.context.renderPass);
  }
}

/** Two triangles for each of the blocks in `rows`, on its low (0) or high (1) `side` of an axis. */
function facesOf(rows, blockSteps, axis, side, colourOf) {
  const [one, other] = [(axis + 1) % 3, (axis + 2) % 3];
  const [alongOne, alongOther] = [[0, 1, 1, 0, 1, 0], [0, 0, 1, 0, 1, 1]];
  const steps = new Float32Array(18 * rows.length);
  const colours = new Uint8Array(24 * rows.length);
  let vertex = 0;
  for (const row of rows) {
    const colour = colourOf(row);
    for (let corner = 0; corner < 6; corner++, vertex++) {
      steps[3 * vertex + axis] = blockSteps[axis][row] + side;
      steps[3 * vertex + one] = blockSteps[one][row] + alongOne[corner];
      steps[3 * vertex + other] = blockSteps[other][row] + alongOther[corner];
      for (let band = 0; band < 3; band++) colours[4 * vertex + band] = colour[band];
    }
  }
  return { rows, steps, colours };
}
