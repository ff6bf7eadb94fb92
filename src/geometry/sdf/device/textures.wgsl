// Textures on shapes. A ray goes on through a cut-out, into the hollow shape.
import package::device::pool::poolWord;
import package::geometry::kind::hit::Surface;
import package::geometry::kind::no_texturing::applyTexture;
import package::geometry::sdf::field::point::{FieldProbe, storedMaterialOf, tapePoint};
import package::geometry::sdf::field::step::sdfGrid;
import package::geometry::sdf::trace::immersed::{ShapeHit, traceWithImmersed};
import package::geometry::sdf::trace::sphere_tracing::ROUNDING;
import package::material::stored_look::loadStoredTexture;
import package::material::texture::isCutOut;
import package::math::constants::FAR;
import package::math::ray::{Ray, maxMagnitude};
import super::texture_mapping::{shapeTexturePoint, textureOf};

override SDF_HAS_CUT_OUTS: bool = true;
// The same for programs that are compiled in advance.
var<uniform> sdfHasCutOuts: u32;

// A ray that has passed this many cut-outs stops at the next.
const MOST_CUT_OUTS: u32 = 32;

fn traceShapes(whole: Ray, tolerance: f32) -> ShapeHit {
  var ray = whole;
  var found: ShapeHit;
  // Read before the loop: lavapipe crashes on a uniform that is first read in it, and again after it.
  let grain = sdfGrid.grain;
  let hasCutOuts = SDF_HAS_CUT_OUTS && sdfHasCutOuts != 0u;
  for (var passed = 0u; passed <= MOST_CUT_OUTS; passed++) {
    found = traceWithImmersed(ray, tolerance);
    let hit = found.field;
    if (!hasCutOuts || hit.t == FAR) {
      break;
    }
    let position = ray.origin + hit.t * ray.direction;
    let noise = 256.0 * (grain + ROUNDING * (maxMagnitude(ray.origin) + hit.t));
    let point = tapePoint(hit.tape, FieldProbe(position, 5e-5 * hit.t + noise, true, true));
    let stored = storedMaterialOf(point);
    let texture = textureOf(stored);
    // A smooth world has no holes.
    if (point.painted != 0u || poolWord(texture) == 0u || loadStoredTexture(texture).hasCutOuts == 0u) {
      break;
    }
    if (!isCutOut(texture + poolWord(texture), shapeTexturePoint(point.step, stored, position, point.gradient).uv)) {
      break;
    }
    // Just beyond the surface, which the hit may stop short of.
    let slope = max(abs(dot(point.gradient, ray.direction)), 0.05);
    ray.near = hit.t + (2.0 * abs(point.distance) + noise) / slope;
  }
  return found;
}

fn textureShape(plain: Surface, step: u32, stored: u32, direction: vec3f) -> Surface {
  let texture = textureOf(stored);
  if (poolWord(texture) == 0u) {
    return plain;
  }
  var surface = plain;
  if (loadStoredTexture(texture).hasCutOuts != 0u) {
    surface.mediumBefore *= u32(surface.entering);
    surface.medium = 0u;
  }
  let outward = select(-surface.normal, surface.normal, surface.entering);
  return applyTexture(surface, shapeTexturePoint(step, stored, surface.position, outward), direction);
}
