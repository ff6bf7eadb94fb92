// A rotation, which keeps the octaves' lattices from lining up with each other or with the node's faces.
const NOISE_TURN = mat3x3f(2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0, 3.0 / 7.0, -6.0 / 7.0, 2.0 / 7.0, 6.0 / 7.0, 2.0 / 7.0, -3.0 / 7.0);
const NOISE_STRIDES = vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);

fn latticeValues(keys: vec4u) -> vec4f {
  var bits = (keys ^ (keys >> vec4u(15u))) * 0x2c1b3c6du;
  bits = (bits ^ (bits >> vec4u(13u))) * 0x297a2d39u;
  return vec4f(bitcast<vec4i>(bits)) / 2147483648.0;
}

fn latticeNoise(p: vec3f, seed: u32) -> f32 {
  let cell = floor(p);
  let t = p - cell;
  let eased = t * t * t * (10.0 + t * (6.0 * t - 15.0));
  let parts = bitcast<vec3u>(vec3i(cell)) * NOISE_STRIDES;
  let keys = seed + parts.x + parts.y + parts.z + vec4u(0u, NOISE_STRIDES.x, 0u, NOISE_STRIDES.x) + vec4u(0u, 0u, NOISE_STRIDES.yy);
  let face = mix(latticeValues(keys), latticeValues(keys + NOISE_STRIDES.z), eased.z);
  let edge = mix(face.xy, face.zw, eased.y);
  return mix(edge.x, edge.y, eased.x);
}

// numbers: the first octave's height and frequency, octaves, seed
fn noiseOffset(distance: f32, p: vec3f, numbers: vec4f) -> f32 {
  var sum = distance;
  var height = numbers.x;
  var at = p * numbers.y;
  for (var octave = 0u; octave < u32(numbers.z); octave++) {
    at = (NOISE_TURN * at).yzx + 0.37;
    sum += height * latticeNoise(at, u32(numbers.w) + octave * 0x9e3779b9u);
    height *= 0.5;
    at *= 2.0;
  }
  return sum;
}
