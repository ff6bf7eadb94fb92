// Shapes with no textures. Scenes that have any take textures.wgsl in place of this.
import package::geometry::kind::hit::Surface;
import package::geometry::sdf::trace::immersed::{ShapeHit, traceWithImmersed};
import package::math::ray::Ray;

fn traceShapes(ray: Ray, tolerance: f32) -> ShapeHit {
  return traceWithImmersed(ray, tolerance);
}

fn textureShape(surface: Surface, step: u32, stored: u32, direction: vec3f) -> Surface {
  return surface;
}
