// A deck.gl layer of solid, flat-ended cylinders, for an orthographic view.
//
// Each segment is one quad, whose pixels work out where their ray meets the cylinder. So a tube
// is round from every side, end-on included, for the price of four vertices.

const TUBE_UNIFORMS = `
layout(std140) uniform tubeUniforms {
  vec4 plane;
  float reach;
  float radius;
  float recess;
  float ink;
} tube;
`;

const TUBE_SHARED = `
// In pixels: how far a segment reaches behind its neighbours, to fill the wedge at a bend.
const float OVERLAP = 0.6;
`;

const TUBE_VERTEX = `#version 300 es
${TUBE_SHARED}
in vec3 positions;
in vec3 instanceSourcePositions;
in vec3 instanceTargetPositions;
in vec4 instanceColors;

out vec2 place;       // Pixels along and across the axis, from its nearer end.
flat out vec3 axis;   // The sine and cosine of its angle to the line of sight, and its length.
flat out vec2 depth;  // Of the nearer end, and of one pixel.
flat out vec3 colour;

void main() {
  float start = dot(instanceSourcePositions, tube.plane.xyz) - tube.plane.w;
  float rate = dot(instanceTargetPositions, tube.plane.xyz) - tube.plane.w - start;
  vec2 kept = vec2(0.0, step(abs(start), tube.reach));
  if (abs(rate) >= 1e-6) {
    vec2 cuts = (vec2(-1.0, 1.0) * tube.reach - start) / rate;
    kept = vec2(max(min(cuts.x, cuts.y), 0.0), min(max(cuts.x, cuts.y), 1.0));
  }
  if (kept.x >= kept.y) {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    return;
  }

  vec3 source = mix(instanceSourcePositions, instanceTargetPositions, kept.x);
  vec3 target = mix(instanceSourcePositions, instanceTargetPositions, kept.y);
  vec3 clipSource = project_position_to_clipspace(source, vec3(0.0), vec3(0.0)).xyz;
  vec3 clipTarget = project_position_to_clipspace(target, vec3(0.0), vec3(0.0)).xyz;
  vec3 nearer = clipSource.z <= clipTarget.z ? clipSource : clipTarget;

  mat4 rows = transpose(project.viewProjectionMatrix);
  vec3 pixel = vec3(project_pixel_size_to_clipspace(vec2(1.0)), 0.0);
  pixel.z = pixel.x * length(rows[2].xyz) / length(rows[0].xyz);
  vec3 span = (clipSource.z <= clipTarget.z ? clipTarget - clipSource : clipSource - clipTarget) / pixel;
  float size = max(length(span), 1e-9);
  float screenLength = length(span.xy);
  vec2 along = screenLength > 1e-6 ? span.xy / screenLength : vec2(1.0, 0.0);

  axis = vec3(screenLength / size, span.z / size, size);
  depth = vec2(nearer.z, pixel.z);
  colour = mix(instanceColors.rgb, vec3(0.05), tube.ink);
  float bulge = tube.radius * axis.y + OVERLAP;
  place = vec2(mix(-bulge, screenLength + bulge, positions.x), positions.y * tube.radius);
  vec2 offset = place.x * along + place.y * vec2(along.y, -along.x);
  gl_Position = vec4(nearer.xy + offset * pixel.xy, 0.0, 1.0);
}
`;

const TUBE_FRAGMENT = `#version 300 es
precision highp float;
${TUBE_SHARED}
in vec2 place;
flat in vec3 axis;
flat in vec2 depth;
flat in vec3 colour;
out vec4 fragColor;

void main() {
  float sine = axis.x, cosine = axis.y, size = axis.z;
  float chord = sqrt(max(tube.radius * tube.radius - place.y * place.y, 0.0));
  float bulge = chord * cosine;
  float beyond = max(-bulge - place.x, place.x - size * sine - bulge);
  if (beyond > OVERLAP * sine) discard;

  float light = sine * chord / tube.radius;
  float extraDepth;
  if (beyond > 0.0) {
    extraDepth = (place.x > 0.0 ? size * cosine : 0.0) + tube.radius;
  } else if (place.x < bulge) {
    extraDepth = -place.x * sine / cosine;
    light = mix(light, 1.0, cosine);
  } else {
    extraDepth = (place.x - bulge) / max(sine, 1e-6) * cosine - chord * sine;
  }
  // The farther half of the depth buffer is left for blocks in a section.
  gl_FragDepth = 0.25 + 0.25 * (depth.x + (extraDepth + tube.recess) * depth.y);
  fragColor = vec4(colour * mix(0.62, 1.0, light), 1.0);
}
`;

/**
 * Takes `data` from `dataFor`, `radius` and `recess` in pixels, and a section's `plane`
 * and `reach`. An `ink` of 1 draws them black.
 */
class TubeLayer extends deck.LineLayer {
  static layerName = "TubeLayer";

  /** deck.gl uploads the arrays again only when this object is a new one. */
  static dataFor({ length, sources, targets, colours }) {
    const attributes = {
      getSourcePosition: { value: sources, size: 3 },
      getTargetPosition: { value: targets, size: 3 },
      getColor: { value: colours, size: 4, normalized: true },
    };
    return { length, attributes };
  }

  getShaders() {
    const uniformTypes = { plane: "vec4<f32>", reach: "f32", radius: "f32", recess: "f32", ink: "f32" };
    const tube = { name: "tube", vs: TUBE_UNIFORMS, fs: TUBE_UNIFORMS, uniformTypes };
    const shaders = { vs: TUBE_VERTEX, fs: TUBE_FRAGMENT, modules: [deck.project32, tube] };
    return deck.Layer.prototype.getShaders.call(this, shaders);
  }

  draw() {
    const { plane, reach, radius, recess = 0, ink = 0 } = this.props;
    this.state.model.shaderInputs.setProps({ tube: { plane, reach, radius, recess, ink } });
    this.state.model.draw(this.context.renderPass);
  }
}

/**
 * Where the ray through a pixel meets the cylinder between two projected points, as in the
 * shader: the `share` of the way from `start` to `end`, and the `depth`. Null for a miss.
 */
function meetTube(start, end, radius, x, y) {
  const flipped = start[2] > end[2];
  const [nearer, farther] = flipped ? [end, start] : [start, end];
  const span = farther.map((value, axis) => value - nearer[axis]);
  const [screenLength, size] = [Math.hypot(span[0], span[1]), Math.hypot(...span)];
  const [alongX, alongY] = screenLength > 1e-6 ? [span[0] / screenLength, span[1] / screenLength] : [1, 0];
  const along = (x - nearer[0]) * alongX + (y - nearer[1]) * alongY;
  const across = (x - nearer[0]) * alongY - (y - nearer[1]) * alongX;
  if (!size || Math.abs(across) > radius) return null;

  const [sine, cosine] = [screenLength / size, span[2] / size];
  const chord = Math.sqrt(radius ** 2 - across ** 2);
  const bulge = chord * cosine;
  if (along < -bulge || along > screenLength + bulge) return null;
  const onCap = along < bulge;
  const share = onCap ? 0 : (along - bulge) / Math.max(screenLength, 1e-6);
  const extraDepth = onCap ? (-along * sine) / cosine : share * span[2] - chord * sine;
  return { share: flipped ? 1 - share : share, depth: nearer[2] + extraDepth };
}
