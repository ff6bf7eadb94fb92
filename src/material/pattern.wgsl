const CHECKER_PATTERN: u32 = 1;
// Walls and floors tend to lie on whole numbers, where rounding would pick either square.
const CHECKER_SHIFT: f32 = 0.0137;
const PATTERN_OCTAVES: u32 = 4;

// Value noise from 0 to 1, with one random value at each whole point.
fn patternNoise(p: vec3f) -> f32 {
  let cell = bitcast<vec3u>(vec3i(floor(p)));
  let eased = smoothstep(vec3f(0.0), vec3f(1.0), fract(p));
  let columns = (cell.x + vec4u(0u, 1u, 0u, 1u)) * 0x8da6b343u + (cell.y + vec4u(0u, 0u, 1u, 1u)) * 0xd8163841u;
  let near = patternValues(columns + cell.z * 0xcb1ab31fu);
  let square = mix(near, patternValues(columns + (cell.z + 1u) * 0xcb1ab31fu), eased.z);
  let line = mix(square.xy, square.zw, eased.y);
  return mix(line.x, line.y, eased.x);
}

fn patternValues(keys: vec4u) -> vec4f {
  let mixed = (keys ^ (keys >> vec4u(15u))) * 0x2c1b3c6du;
  return vec4f(((mixed ^ (mixed >> vec4u(13u))) * 0x297a2d39u) >> vec4u(8u)) / 16777216.0;
}

// The share of the second colour at a point, which is in units of the pattern's size.
fn patternAt(pattern: u32, p: vec3f) -> f32 {
  if (pattern == CHECKER_PATTERN) {
    let square = vec3i(floor(p + CHECKER_SHIFT));
    return f32((square.x ^ square.y ^ square.z) & 1);
  }
  var sum = 0.0;
  var weight = 0.5333;
  var point = p;
  for (var octave = 0u; octave < PATTERN_OCTAVES; octave++) {
    sum += weight * patternNoise(point);
    weight *= 0.5;
    point = 2.03 * point.yzx + 0.37;
  }
  return smoothstep(0.3, 0.7, sum);
}
