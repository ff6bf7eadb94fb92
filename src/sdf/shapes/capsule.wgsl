// size: radius, half length of the axis
fn capsuleDistance(p: vec3f, size: vec4f) -> f32 {
  return length(vec3f(p.x, max(abs(p.y) - size.y, 0.0), p.z)) - size.x;
}

fn capsuleGradient(p: vec3f, size: vec4f) -> vec3f {
  let away = vec3f(p.x, p.y - clamp(p.y, -size.y, size.y), p.z);
  return away * inverseSqrt(max(dot(away, away), 1e-36));
}
