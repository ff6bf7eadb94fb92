// The work that the Lipschitz Pruning figures time, through the functions that the renderer calls.

fn drawPixel(pixel: vec2u, withShadow: bool) {
  if (any(pixel >= view.size)) {
    return;
  }
  let ray = viewRay(pixel);
  let hit = traceNearest(ray, 0.0);
  var color = vec3f(0.0);
  if (hit.t < FAR) {
    let surface = surfaceAt(ray, hit);
    var light = max(dot(surface.normal, view.sun), 0.0);
    if (withShadow && light > 0.0) {
      let start = surface.position + surface.tolerance * surface.normal;
      light = select(light, 0.0, traceAny(Ray(start, 0.0, view.sun, FAR), surface.tolerance));
    }
    color = surface.material.color * (0.15 + 0.85 * light);
  }
  storePixel(pixel, hit.t, color);
}

@compute @workgroup_size(8, 8)
fn primary(@builtin(global_invocation_id) id: vec3u) {
  drawPixel(id.xy, false);
}

@compute @workgroup_size(8, 8)
fn shadowed(@builtin(global_invocation_id) id: vec3u) {
  drawPixel(id.xy, true);
}
