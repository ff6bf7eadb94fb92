// Light passes clear bodies in a straight line, tinted and dimmed. That stands in for caustics, which would take
// thousands of samples, and lets the sun into water and through windows.

const MOST_PANES: u32 = 12;

struct Arrival {
  light: vec3f,
  crossedGlass: bool,
}

fn arrivingLight(origin: vec3f, tolerance: f32, sample: LightSample) -> Arrival {
  var ray = Ray(origin, 0.0, sample.direction, sample.reach);
  if (sample.emitter == 0u && stage.hasClearBodies == 0u) {
    return Arrival(select(sample.light, vec3f(0.0), traceAny(ray, tolerance)), false);
  }
  var arrival = Arrival(vec3f(0.0), false);
  var passing = sample.light;
  var leeway = tolerance;
  for (var pane = 0u; pane < MOST_PANES; pane++) {
    let hit = traceNearest(ray, leeway);
    if (hit.t == FAR) {
      if (sample.emitter == 0u) {
        arrival = Arrival(passing, pane > 0u);
      }
      break;
    }
    let surface = surfaceAt(ray, hit);
    passing *= throughMedium(surface.mediumBefore, hit.t);
    let isGlowing = sample.emitter != 0u && surface.entering && brightest(surface.material.emission) > 0.0;
    if (isGlowing && emitterOwning(surface) == sample.emitter) {
      return Arrival(passing * surface.material.emission, pane > 0u);
    }
    let clear = clearness(surface);
    if (clear == 0.0) {
      break;
    }
    let reflected = fresnel(saturate(-dot(surface.normal, ray.direction)), 1.0 / surface.material.ior);
    passing *= clear * (1.0 - reflected) * surfaceTint(surface.material);
    leeway = surface.tolerance;
    ray = Ray(surface.position - leeway * surface.normal, 0.0, ray.direction, max(ray.far - hit.t, 0.0));
  }
  return arrival;
}
