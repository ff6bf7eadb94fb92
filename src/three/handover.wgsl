// Packs frames and shadow maps into textures. The two materials unpack them.
import package::math::constants::FAR;
import package::query::camera::device_camera::cameraRay;
import package::shading::color::maxChannel;
import super::handover::{Handover, LOG_DEPTH, LOG_PEAK, TILE};

var<uniform> handover: Handover;
var<storage, read> linear: array<vec4f>;
var<storage, read> surfaces: array<vec2u>;
var<storage, read> lightAov: array<vec4f>;
var<storage, read> cornerDepths: array<f32>;
var<storage, read_write> texels: array<u32>;

fn inputSlot(pixel: vec2i) -> u32 {
  let inside = vec2u(clamp(pixel, vec2i(0), vec2i(handover.inputSize) - 1));
  return inside.x + inside.y * handover.inputSize.x;
}

fn storeTexel(tile: u32, pixel: vec2u, texel: u32) {
  let at = pixel + vec2u(tile % handover.columns, tile / handover.columns) * handover.size;
  texels[at.x + at.y * handover.stride] = texel;
}

fn distanceBehind(pixel: vec2i) -> f32 {
  return bitcast<f32>(surfaces[inputSlot(pixel)].x);
}

struct Texel {
  slot: u32,
  t: f32,
}

// An edge covers part of a pixel whose own ray missed, and filtering reads past it. Such pixels borrow from a neighbour.
fn dilated(pixel: vec2i) -> Texel {
  var texel = Texel(inputSlot(pixel), distanceBehind(pixel));
  if (texel.t >= FAR) {
    var coverage = select(0.0, 1.0, linear[texel.slot].a > 0.02);
    for (var neighbour = 0; neighbour < 9; neighbour++) {
      let beside = pixel + vec2i(neighbour % 3, neighbour / 3) - 1;
      let slot = inputSlot(beside);
      texel = Texel(select(texel.slot, slot, linear[slot].a > coverage), min(texel.t, distanceBehind(beside)));
      coverage = max(coverage, linear[slot].a);
    }
  }
  return texel;
}

// How much the distance changes in a step, on the side that is not across a silhouette.
fn slopeAt(pixel: vec2i, step: vec2i, t: f32) -> f32 {
  return min(abs(distanceBehind(pixel + step) - t), abs(distanceBehind(pixel - step) - t));
}

fn packDepth(depth: f32) -> u32 {
  let share = saturate((log2(max(depth, 1e-20)) + f32(LOG_DEPTH_BIAS)) / f32(LOG_DEPTH_RANGE));
  let code = min(u32(share * 16777216.0), 0xffffffu);
  return (code >> 16u) | (code & 0xff00u) | ((code & 0xffu) << 16u) | 0xff000000u;
}

@compute @workgroup_size(8, 8)
fn packFrame(@builtin(global_invocation_id) invocation: vec3u) {
  if (any(invocation.xy >= handover.size)) {
    return;
  }
  let pixel = vec2i(invocation.xy);
  let texel = dilated(pixel);
  let color = max(linear[texel.slot].rgb, vec3f(0.0)) / max(linear[texel.slot].a, 1e-6);
  let peakCode = ceil(255.0 * saturate((log2(max(maxChannel(color), 1e-20)) + f32(LOG_PEAK_BIAS)) / f32(LOG_PEAK_RANGE))) / 255.0;
  let peak = exp2(peakCode * f32(LOG_PEAK_RANGE) - f32(LOG_PEAK_BIAS));
  // The depth is that of some point within a pixel of where it will be used.
  let rise = min((slopeAt(pixel, vec2i(1, 0), texel.t) + slopeAt(pixel, vec2i(0, 1), texel.t)) / max(texel.t, 1e-20), 0.1);
  let depthPerDistance = dot(cameraRay(vec2f(pixel) + 0.5, vec2f(0.0)).direction, handover.depthAxis);
  storeTexel(TILE_COLORS, invocation.xy, pack4x8unorm(vec4f(sqrt(color / peak), 1.0)));
  storeTexel(TILE_EXTRAS, invocation.xy, pack4x8unorm(vec4f(peakCode, linear[inputSlot(pixel)].a, sqrt(rise) + 1.0 / 255.0, 1.0)));
  storeTexel(TILE_DEPTHS, invocation.xy, packDepth(select(FAR, texel.t * depthPerDistance, texel.t < FAR)));
}

// Resamples bilinearly. Where the sizes are equal, only one corner has any weight.
@compute @workgroup_size(8, 8)
fn packLight(@builtin(global_invocation_id) invocation: vec3u) {
  if (any(invocation.xy >= handover.size)) {
    return;
  }
  let point = (vec2f(invocation.xy) + 0.5) * (vec2f(handover.inputSize) / vec2f(handover.size)) - 0.5;
  var unlit = vec3f(0.0);
  for (var corner = 0; corner < 4; corner++) {
    let pixel = vec2i(floor(point)) + vec2i(corner & 1, corner >> 1u);
    let weights = 1.0 - abs(point - vec2f(pixel));
    if (weights.x * weights.y > 0.0) {
      let slot = dilated(pixel).slot;
      unlit += weights.x * weights.y * sqrt(1.0 - saturate(lightAov[slot].rgb / max(linear[slot].rgb, vec3f(1e-12))));
    }
  }
  storeTexel(handover.tile, invocation.xy, pack4x8unorm(vec4f(unlit, 1.0)));
}

// A texel is as deep as its deepest corner, so that its shadow stays within the traced one.
@compute @workgroup_size(8, 8)
fn packShadowMap(@builtin(global_invocation_id) invocation: vec3u) {
  if (all(invocation.xy < handover.size)) {
    let upper = invocation.x + invocation.y * (handover.size.x + 1u);
    let lower = upper + handover.size.x + 1u;
    let deepest = max(max(cornerDepths[upper], cornerDepths[upper + 1u]), max(cornerDepths[lower], cornerDepths[lower + 1u]));
    storeTexel(0u, invocation.xy, packDepth(deepest));
  }
}
