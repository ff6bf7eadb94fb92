fn planeDistance(p: vec3f, size: vec4f) -> f32 {
  return p.y;
}

fn planeGradient(p: vec3f, size: vec4f) -> vec3f {
  return vec3f(0.0, 1.0, 0.0);
}

fn planeSpan(p: vec3f, direction: vec3f, size: vec4f) -> vec2f {
  if (abs(direction.y) * FAR <= abs(p.y)) {
    return select(NO_SPAN, vec2f(-FAR, FAR), p.y < 0.0);
  }
  let crossing = -p.y / direction.y;
  return select(vec2f(-FAR, crossing), vec2f(crossing, FAR), direction.y < 0.0);
}
