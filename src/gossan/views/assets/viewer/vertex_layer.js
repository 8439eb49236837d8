// A deck.gl layer that draws an array of coloured vertices with its own shaders.

/**
 * Takes `vertices`, with three `positions` and four `colours` for each, and `uniforms`. Vertices are
 * drawn in order, unless they come with `indices`.
 * A subclass gives its `shaders`, its `uniformBlock` and, unless it draws triangles, its `topology`.
 */
class VertexLayer extends deck.Layer {
  static topology = "triangle-list";

  initializeState() {
    const { shaders, uniformBlock, topology } = this.constructor;
    const { name, source, types } = uniformBlock;
    const module = { name, vs: source, fs: source, uniformTypes: types };
    this.state.buffers = [];
    this.state.model = new luma.Model(this.context.device, {
      ...this.getShaders({ ...shaders, modules: [deck.project32, module] }),
      id: this.props.id,
      topology,
      isInstanced: false,
      bufferLayout: [
        { name: "positions", format: "float32x3" },
        { name: "colours", format: "unorm8x4" },
      ],
    });
  }

  _getAttributeManager() {
    return null;
  }

  updateState({ props: { vertices }, oldProps }) {
    if (vertices === oldProps.vertices) return;
    const { model, buffers: oldBuffers } = this.state;
    const upload = (data) => this.context.device.createBuffer({ data });
    const [positions, colours] = [vertices.positions, vertices.colours].map(upload);
    this.state.buffers = [positions, colours];
    model.setAttributes({ positions, colours });
    if (vertices.indices) {
      const indices = this.context.device.createBuffer({ data: vertices.indices, usage: luma.Buffer.INDEX });
      this.state.buffers.push(indices);
      model.setIndexBuffer(indices);
    }
    model.setVertexCount(vertices.indices?.length ?? vertices.positions.length / 3);
    for (const buffer of oldBuffers) buffer.destroy();
  }

  finalizeState(context) {
    super.finalizeState(context);
    for (const buffer of this.state.buffers) buffer.destroy();
  }

  draw() {
    const { model } = this.state;
    model.shaderInputs.setProps({ [this.constructor.uniformBlock.name]: this.props.uniforms });
    model.draw(this.context.renderPass);
  }
}

/** The position in a row of a flat array of x, y and z. */
function positionAt(xyz, row) {
  return [xyz[3 * row], xyz[3 * row + 1], xyz[3 * row + 2]];
}
