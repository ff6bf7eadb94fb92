// size: radius
fn sphereDistance(p: vec3f, size: vec4f) -> f32 {
  return length(p) - size.x;
}

fn sphereGradient(p: vec3f, size: vec4f) -> vec3f {
  return p * inverseSqrt(max(dot(p, p), 1e-36));
}

fn sphereSpan(p: vec3f, direction: vec3f, size: vec4f) -> vec2f {
  let squaredSpeed = dot(direction, direction);
  let closest = -dot(p, direction) / squaredSpeed;
  // Measuring from the closest point keeps precision for a small, distant sphere.
  let offset = p + closest * direction;
  let squaredHalfChord = (size.x * size.x - dot(offset, offset)) / squaredSpeed;
  if (squaredHalfChord < 0.0) {
    return NO_SPAN;
  }
  return closest + vec2f(-1.0, 1.0) * sqrt(squaredHalfChord);
}
